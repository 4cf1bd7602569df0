"""One way to ask for model selection, whichever method answers."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.inference.group.exact import exact_fit
from tomfit.inference.group.islands import Precision
from tomfit.inference.group.result import GroupFit
from tomfit.inference.group.variational import variational_fit

Method = Literal["exact", "variational"]
METHODS: tuple[Method, ...] = ("exact", "variational")
# Each model's or family's prior count. "1/K" spreads one count over all K of them, as VBA does.
# Only the exact method can learn it.
PriorCount = float | Literal["1/K", "learned"]


@dataclass(frozen=True)
class Selector:
    prior: PriorCount = 1.0
    method: Method = "exact"
    seed: int = 0
    precision: Precision = field(default_factory=Precision)

    def __call__(self, log_evidence: Floats, families: Integers | None = None) -> GroupFit:
        """Fit subjects x models. Families, numbered for each model, get equal prior mass."""
        families = np.arange(log_evidence.shape[1]) if families is None else families
        sizes = np.bincount(families)
        is_learned = self.prior == "learned"
        named = {"1/K": 1 / len(sizes), "learned": 1.0}
        prior = (named[self.prior] if isinstance(self.prior, str) else self.prior) / sizes[families]
        if self.method == "variational":
            assert not is_learned
            return variational_fit(log_evidence, prior, families)
        return exact_fit(log_evidence, prior, is_learned, families, self.seed, self.precision)
