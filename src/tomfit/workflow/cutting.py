"""Cut a workload into parts, which are the values of the wildcard `part`. No result depends on it.

A part is a range of shards or of simulated players, such as 0-450.
"""

import math
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from tomfit.arrays import Floats
from tomfit.store.workloads import Workload
from tomfit.workflow.folder.damage import SIZES

# For the recorded trials, and for each design: larger studies get longer jobs instead.
MOST_PARTS = 1000


def part_name(part: range) -> str:
    return f"{part.start}-{part.stop}"


def part_named(name: str) -> range:
    first, stop = map(int, name.split("-"))
    return range(first, stop)


def finished_parts(rule_folder: Path, workload: Workload) -> list[range]:
    """Return parts that are done and together hold the whole workload, if there are such."""
    done = rule_folder.glob(f"{workload.key}_*/{SIZES}")
    parts = [part_named(path.parent.name.partition("_")[2]) for path in done]
    reaching: dict[int, list[range]] = {0: []}
    for part in sorted(parts, key=lambda part: (part.start, part.stop)):
        if part.start in reaching:
            reaching.setdefault(part.stop, [*reaching[part.start], part])
    return reaching.get(workload.size, [])


class AbsentRounds:
    """The rounds that are still to be fitted, summed along a workload's items.

    A round counts once for all strategies together: each has its share of it, or an equal one.
    """

    def __init__(
        self,
        workload: Workload,
        out: Path,
        is_forced: bool = False,
        shares: Mapping[str, float] | None = None,
    ) -> None:
        self._size = workload.size
        # Where the rounds of an item rise or fall, and by how many.
        steps = {0: 0.0, workload.size: 0.0}
        start = 0
        for cohort in workload.cohorts:
            if is_forced:
                absent = {fit: [range(fit.size)] for fit in cohort.fits}
            else:
                absent = workload.absent(cohort, out)
            # Every fit is read. An absent one costs the rest of its rounds as well.
            rest = cohort.rounds + workload.overhead - workload.reading
            spans = [(fit, gap, rest) for fit, gaps in absent.items() for gap in gaps]
            if workload.reading:
                spans += [(fit, range(fit.size), workload.reading) for fit in cohort.fits]
            for fit, items, rounds in spans:
                share = shares[fit.strategy] if shares else 1 / len(workload.causes)
                steps[start + items.start] = steps.get(start + items.start, 0) + share * rounds
                steps[start + items.stop] = steps.get(start + items.stop, 0) - share * rounds
            start += cohort.size
        self._items = np.array(sorted(steps))
        rates = np.cumsum([steps[item] for item in self._items]).round(6)
        self._rounds: Floats = np.append(0, np.cumsum(rates[:-1] * np.diff(self._items)))

    def within(self, part: range) -> float:
        first, stop = np.interp([part.start, part.stop], self._items, self._rounds)
        return float(stop - first)

    def cut(self, job_rounds: int) -> list[range]:
        """Return parts of equal work, each about as large as a job should be."""
        total = self._rounds[-1]
        count = math.ceil(round(total / job_rounds, 6))
        # Equal jobs, in fours, leave no core of a laptop idle while the last one runs.
        count = 1 if count <= 1 else min(4 * math.ceil(count / 4), MOST_PARTS)
        edges = np.interp(total * np.arange(1, count) / count, self._rounds, self._items)
        distinct = sorted({0, *edges.round().astype(int).tolist(), self._size})
        parts = [range(first, stop) for first, stop in pairwise(distinct)]
        return _without_idle(parts, [self.within(part) > 0 for part in parts])


def _without_idle(parts: list[range], has_work: list[bool]) -> list[range]:
    """Join each part that has nothing to fit to a neighbour.

    >>> _without_idle([range(0, 2), range(2, 5), range(5, 6), range(6, 9)], [0, 1, 0, 1])
    [range(0, 6), range(6, 9)]
    """
    starts = [part.start for part, is_busy in zip(parts, has_work, strict=True) if is_busy]
    return [range(first, stop) for first, stop in pairwise([0, *starts[1:], parts[-1].stop])]
