"""The sources of the Tiger Task's models."""

from tomfit.citations import Citation

KUMAR = Citation(
    authors=("Kumar, S. A.", "Rusch, T.", "Doshi, P.", "Spezio, M.", "Gläscher, J."),
    year=2019,
    title="Modeling cooperation and competition in the Tiger Task",
    venue="Conference on Cognitive Computational Neuroscience",
    is_conference=True,
    pages="638-641",
    doi="10.32470/ccn.2019.1057-0",
)
GMYTRASIEWICZ = Citation(
    authors=("Gmytrasiewicz, P. J.", "Doshi, P."),
    year=2005,
    title="A framework for sequential planning in multi-agent settings",
    venue="Journal of Artificial Intelligence Research",
    volume=24,
    pages="49-79",
    doi="10.1613/jair.1579",
)
VEHTARI = Citation(
    authors=("Vehtari, A.", "Gelman, A.", "Gabry, J."),
    year=2017,
    title="Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC",
    venue="Statistics and Computing",
    volume=27,
    issue=5,
    pages="1413-1432",
    doi="10.1007/s11222-016-9696-4",
)
