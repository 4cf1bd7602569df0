"""What is kept of `switching_rounds`, which may not fit in memory: some steps of some players."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.analyses.group import split
from tomfit.arrays import Integers
from tomfit.data.units import POPULATION
from tomfit.fingerprints import fingerprint

# Of one population.
MOST_PLAYERS = 1000
# A step takes two runs of a sampler, which cost as much as filtering several rounds.
_MOST_GAPS, _LEAST_GAP = 20, 5
_UNIT = [*POPULATION, "subject"]

# Gives the table `switching_rounds` in parts, as often as it is called.
RoundsSource = Callable[[], Iterable[pd.DataFrame]]


@dataclass(frozen=True)
class Sample:
    labels: dict[str, str]
    # (Step, subject) x strategies. A player has no row for a step that she did not reach.
    probabilities: pd.DataFrame
    # Up to this step, the most rounds can be compared among the same players.
    late_step: int


def samples(
    players: pd.DataFrame, rounds: RoundsSource, strategies: Sequence[str]
) -> Iterator[Sample]:
    """Yield one for each population. A large one is cut by the hashes of its subjects' names."""
    populations = [*split(players, POPULATION)]
    if not populations:
        return
    units = pd.concat(
        members.sort_values("subject", key=lambda names: names.map(fingerprint))[:MOST_PLAYERS]
        for _, members in populations
    )[_UNIT]
    lengths = pd.concat(
        part.groupby(_UNIT, as_index=False)["step"].max().merge(units) for part in rounds()
    )
    by_population = dict(iter(lengths.groupby(POPULATION)["step"]))
    wanted = pd.concat(
        members.merge(pd.DataFrame({"step": spaced_steps(by_population[key].to_numpy())}), "cross")
        for key, members in units.groupby(POPULATION)
    )
    steps, columns = wanted["step"].unique(), [*_UNIT, "step", "strategy", "probability"]
    kept = pd.concat(part.loc[part["step"].isin(steps), columns].merge(wanted) for part in rounds())
    for labels, rows in split(kept, POPULATION):
        table = rows.pivot(index=["step", "subject"], columns="strategy", values="probability")
        late = late_step(by_population[tuple(labels.values())].to_numpy())
        yield Sample(labels, table[[*strategies]], late)


def late_step(lengths: Integers) -> int:
    """Return the step for which the players who reach it, times the step, are the most.

    >>> late_step(np.array([3, 190, 195, 200, 500]))
    190
    """
    longest_first = np.sort(lengths)[::-1]
    return int(longest_first[(longest_first * np.arange(1, len(lengths) + 1)).argmax()])


def spaced_steps(lengths: Integers) -> Integers:
    """Space steps evenly up to the late one, and again from there to the last.

    >>> spaced_steps(np.array([20, 20, 28])).tolist()
    [1, 5, 10, 15, 20, 24, 28]
    """
    late, last = late_step(lengths), int(lengths.max())
    gaps = min(-(-late // _LEAST_GAP), _MOST_GAPS)
    further = min(-(-(last - late) * gaps // late), _MOST_GAPS)
    steps = np.append(np.linspace(0, late, gaps + 1), np.linspace(late, last, further + 1))
    return np.unique(steps.round().clip(min=1)).astype(np.int64)
