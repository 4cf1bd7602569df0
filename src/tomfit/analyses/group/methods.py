"""What the methods say of model selection."""

from tomfit.citations import Citation
from tomfit.inference.group.selector import PriorCount

STEPHAN = Citation(
    "Stephan et al., 2009",
    "Stephan, K. E., Penny, W. D., Daunizeau, J., Moran, R. J. and Friston, K. J. (2009). "
    "Bayesian model selection for group studies. NeuroImage 46(4), 1004-1017. "
    "doi:10.1016/j.neuroimage.2009.03.025.",
)
RIGOUX = Citation(
    "Rigoux et al., 2014",
    "Rigoux, L., Stephan, K. E., Friston, K. J. and Daunizeau, J. (2014). Bayesian model "
    "selection for group studies - revisited. NeuroImage 84, 971-985. "
    "doi:10.1016/j.neuroimage.2013.08.065.",
)
SELECTION_REFERENCES = (STEPHAN, RIGOUX)


def selection_methods(prior: PriorCount) -> str:
    count = prior if isinstance(prior, str) else f"{prior:g}"
    return (
        "Frequencies and protected exceedance probabilities came from random-effects Bayesian "
        f"model selection ({STEPHAN.short}; {RIGOUX.short}), by sequential Monte Carlo, "
        f"with a Dirichlet prior count of {count} for each strategy or family."
    )
