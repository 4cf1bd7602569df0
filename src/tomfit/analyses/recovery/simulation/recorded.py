"""What simulation takes from the data: each recorded unit's schedule, and what was fitted to it."""

import json
from collections import Counter
from itertools import pairwise
from typing import Any

import pandas as pd
from scipy.special import softmax

from tomfit.analyses.job import Job
from tomfit.data.cells import in_natural_order
from tomfit.play.histories import Histories
from tomfit.play.pairings import Schedule

# In a form that JSON holds. For lengths alone, "distinct" has each schedule with its share.
# With fits, "schedules" has one for each unit, and "own" and "other" give each strategy's
# "weights" (its posterior probability) and "parameters" (means), unit by unit.
Recorded = dict[str, Any]
RECORDED = "recorded.json"

_UNIT = ["player", "subject", "condition"]


def recorded_schedules(histories: Histories) -> list[list[tuple[int, int]]]:
    """Return each unit's blocks. A block is as long as it has scored rounds."""
    seats, lengths = histories.block_seats.tolist(), histories.scored_by_block.tolist()
    blocks = list(zip(seats, lengths, strict=True))
    return [
        sorted((seat, length) for seat, length in blocks[first:stop] if length)
        for first, stop in pairwise(histories.unit_starts.tolist())
    ]


def distinct_schedules(histories: Histories) -> list[tuple[Schedule, float]]:
    """Return each schedule that has a round, with its share, in an order of their own."""
    counts = Counter(tuple(schedule) for schedule in recorded_schedules(histories) if schedule)
    return [(schedule, counts[schedule] / counts.total()) for schedule in sorted(counts)]


def describe(job: Job) -> None:
    """Run the rule `describe`, for designs that copy the fitted players."""
    game, player = job.config.built_game, job.config.data.players[0]
    schedules: dict[tuple[str, ...], Schedule] = {}
    others: dict[tuple[str, ...], tuple[str, ...]] = {}
    for trials in job.tables("trials"):
        units = game.units(trials, player)
        names = list(units.names[_UNIT].itertuples(index=False, name=None))
        faced = game.other_units(trials, player)[_UNIT].itertuples(index=False, name=None)
        schedules.update(zip(names, recorded_schedules(units.histories), strict=True))
        others.update(zip(names, faced, strict=True))
    order = in_natural_order(name for name, schedule in schedules.items() if schedule)
    evidence, parameters = job.table("evidence"), job.table("parameters")
    recorded = {
        "schedules": [schedules[name] for name in order],
        "own": _fitted(order, evidence, parameters),
        "other": _fitted([others[name] for name in order], evidence, parameters),
    }
    with job.writing(RECORDED) as partial:
        partial.write_text(json.dumps(recorded))


def _fitted(
    units: list[tuple[str, ...]], evidence: pd.DataFrame, parameters: pd.DataFrame
) -> dict[str, Any]:
    index = pd.MultiIndex.from_tuples(units, names=_UNIT)
    matrix = evidence.pivot(index=_UNIT, columns="strategy", values="log_evidence").loc[index]
    weights = pd.DataFrame(softmax(matrix.clip(lower=-1e300), axis=1), columns=matrix.columns)
    side = {name: {"weights": weights[name].tolist(), "parameters": {}} for name in weights}
    for (strategy, name), rows in parameters.groupby(["strategy", "parameter"]):
        side[strategy]["parameters"][name] = rows.set_index(_UNIT)["mean"].loc[index].tolist()
    return side
