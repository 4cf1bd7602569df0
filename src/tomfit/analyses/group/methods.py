"""What the methods say of model selection."""

from collections.abc import Iterator

from tomfit.analyses.findings import Findings
from tomfit.citations import Citation
from tomfit.inference.group.selector import PriorCount
from tomfit.inference.learned_count import LEAST_COUNT, MOST_COUNT

STEPHAN = Citation(
    authors=("Stephan, K. E.", "Penny, W. D.", "Daunizeau, J.", "Moran, R. J.", "Friston, K. J."),
    year=2009,
    title="Bayesian model selection for group studies",
    venue="NeuroImage",
    volume=46,
    issue=4,
    pages="1004-1017",
    doi="10.1016/j.neuroimage.2009.03.025",
)
RIGOUX = Citation(
    authors=("Rigoux, L.", "Stephan, K. E.", "Friston, K. J.", "Daunizeau, J."),
    year=2014,
    title="Bayesian model selection for group studies - revisited",
    venue="NeuroImage",
    volume=84,
    pages="971-985",
    doi="10.1016/j.neuroimage.2013.08.065",
)
SELECTION_REFERENCES = (STEPHAN, RIGOUX)


def selection_methods(prior: PriorCount) -> str:
    count = prior if isinstance(prior, str) else f"{prior:g}"
    return (
        "Frequencies and protected exceedance probabilities came from random-effects Bayesian "
        f"model selection ({STEPHAN.short}; {RIGOUX.short}), by Monte Carlo sampling, "
        f"with a Dirichlet prior count of {count} for each strategy or family."
    )


def group_methods(findings: Findings) -> Iterator[str]:
    yield selection_methods(findings.config.bms.prior)
    yield (
        "For the prevalence, which the text and the figures of strategies and families give, that "
        f"count was learned instead, with a log-uniform prior on ({LEAST_COUNT:g}, {MOST_COUNT:g})."
    )
    if len(findings.tables["persistence"]):
        yield (
            "Persistence was the probability that a player drew one strategy for both of two "
            "conditions, from the frequencies of either, and not one for each. Its prior was "
            "uniform. The two conditions had the same frequencies with a prior probability of 1/2, "
            "and the count was learned."
        )
