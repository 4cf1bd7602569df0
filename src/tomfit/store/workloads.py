"""The fits that a run needs of the store. The workflow cuts each workload into jobs."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from tomfit.fingerprints import fingerprint
from tomfit.store.layout import FIT_TABLES, has_recorded_fit
from tomfit.store.pieces import Pieces

# A hash for each thing that a result depends on, under the words for it in `--dry-run`.
Causes = dict[str, str]
# In place of a fit's strategy.
SWITCHING_MODEL = "the model of switching"


class Fit(NamedTuple):
    """What one key of the store holds."""

    key: str
    strategy: str
    # For recorded trials, whose moves are fitted. For simulated players, the reading of Eq. 8.
    variant: str
    # It is needed for this many of its cohort, from the first on.
    size: int = 1
    # Summaries of the parameters, in place of evidence.
    is_posterior: bool = False


class Cohort(BaseModel):
    """A shard of the trials, which counts as one item, or the simulated players of a generator."""

    # The shard's hash, or the generator's strategy.
    name: str
    size: int = 1
    # Of each item.
    rounds: int
    fits: list[Fit]
    # What its simulated players depend on.
    causes: Causes = {}


class Workload(BaseModel):
    """Items are numbered through the cohorts, and a job takes a range of those numbers."""

    is_simulated: bool
    cohorts: list[Cohort]
    # What the fits depend on besides the players, by strategy.
    causes: dict[str, Causes]
    # What each fit to recorded trials stores.
    tables: tuple[str, ...] = FIT_TABLES
    # Beyond what the fit of a strategy needs.
    megabytes_a_thread: float = 0.0
    # What an item costs beside its rounds, in rounds.
    overhead: int = 0
    # Where jobs also summarise their fits: what else that depends on, and what an item then costs
    # even if it is stored, in rounds.
    summary_causes: list[str] = []
    reading: int = 0

    @cached_property
    def fits_key(self) -> str:
        return fingerprint([cohort.fits for cohort in self.cohorts])

    @property
    def key(self) -> str:
        return fingerprint(self.fits_key, sorted(self.summary_causes))

    @property
    def size(self) -> int:
        return sum(cohort.size for cohort in self.cohorts)

    def within(self, part: range) -> dict[int, range]:
        """Return a job's items by the position of their cohort, in that cohort's own numbers."""
        found, start = {}, 0
        for position, cohort in enumerate(self.cohorts):
            if items := range(max(part.start - start, 0), min(part.stop - start, cohort.size)):
                found[position] = items
            start += cohort.size
        return found

    def absent(self, cohort: Cohort, out: Path) -> dict[Fit, list[range]]:
        """Return the items that the store lacks, for each of a cohort's fits that lacks any."""
        found = {}
        for fit in {fit.key: fit for fit in cohort.fits}.values():
            if self.is_simulated:
                gaps = Pieces(fit.key, out).absent(range(fit.size))
            else:
                gaps = [] if has_recorded_fit(fit.key, self.tables, out) else [range(1)]
            if gaps:
                found[fit] = gaps
        return found
