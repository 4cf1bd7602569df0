"""The sources of the Tiger Task's models."""

from tomfit.citations import Citation

KUMAR = Citation(
    "Kumar et al., 2019",
    "Kumar, S. A., Rusch, T., Doshi, P., Spezio, M. and Gläscher, J. (2019). Modeling cooperation "
    "and competition in the Tiger Task. Conference on Cognitive Computational Neuroscience, "
    "638-641. doi:10.32470/ccn.2019.1057-0.",
)
GMYTRASIEWICZ = Citation(
    "Gmytrasiewicz and Doshi, 2005",
    "Gmytrasiewicz, P. J. and Doshi, P. (2005). A framework for sequential planning in multi-agent "
    "settings. Journal of Artificial Intelligence Research 24, 49-79. doi:10.1613/jair.1579.",
)
