"""What the methods say of the hierarchical fits."""

from collections.abc import Iterator

from tomfit.analyses.findings import Findings
from tomfit.tiger.citations import VEHTARI
from tomfit.tiger.hierarchy.model import PRIORS, SHIFT_PRIOR, WIDTH_PRIOR


def hierarchy_methods(findings: Findings) -> Iterator[str]:
    sampling, fits = findings.config.hierarchy, findings.tables["tiger_comparison"]
    if not sampling:
        return
    yield (
        f"Hierarchical ordered logits ({len(fits)} in all) were sampled by NUTS, in "
        f"{sampling.chains} chains of {sampling.draws:,} draws after "
        f"{sampling.warmup:,} of warm-up, and compared by PSIS-LOO ({VEHTARI.short})."
    )
    priors = dict(zip(("log slope", "centre", "log half-width"), PRIORS, strict=True))
    for form in sorted(set(fits.loc[fits["model"] > 1, "form"])):
        priors[f"{form} coefficients"] = WIDTH_PRIOR if form == "width" else SHIFT_PRIOR
    stated = [
        f"{name} N({prior.mean:.3g}, {prior.deviation:g}) and {prior.spread:g}"
        for name, prior in priors.items()
    ]
    yield (
        "Subjects were normal around their context's mean, and correlated with their partners. "
        "The priors of the means, and the scales of the half-normal priors of the spreads, "
        f"were: {'; '.join(stated)}."
    )
