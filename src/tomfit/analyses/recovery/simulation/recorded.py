"""What simulation takes from the data: each recorded unit's schedule, and what was fitted to it."""

import json
from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from tomfit.analyses.job import Job
from tomfit.data.cells import in_natural_order
from tomfit.play.histories import MISSED, Histories, starts_of
from tomfit.play.pairings import Schedule
from tomfit.strategies.challengers.rule import Counts
from tomfit.strategies.strategy import Strategy
from tomfit.study.fitted_players import UNIT, counts_of, owners_of, posterior_means
from tomfit.study.game import Game

# In a form that JSON holds. For lengths alone, "distinct" has each schedule with its share.
# With fits, "schedules" has one for each unit, and "own" and "other" give each strategy's
# "weights" (its posterior probability) and "parameters" (means), unit by unit. A lookup table
# also has its "counts", and each side its "owners" among those.
Recorded = dict[str, Any]
RECORDED = "recorded.json"


def recorded_schedules(game: Game, histories: Histories) -> list[Schedule]:
    """Return each unit's blocks, with the rounds in which the opponent's move is missed.

    Those in which her own is missed are left out, since they are neither scored nor learned from.
    """
    is_missed = game.opponent_misses(histories)[histories.actions != MISSED]
    lengths = histories.scored_by_block
    starts, rounds = starts_of(lengths), np.flatnonzero(is_missed)
    steps = (rounds - starts[np.searchsorted(starts, rounds, "right") - 1]).tolist()
    missed = (steps[first:stop] for first, stop in pairwise(np.searchsorted(rounds, starts)))
    seats = histories.block_seats.tolist()
    blocks = [(*block, *its) for *block, its in zip(seats, lengths.tolist(), missed, strict=True)]
    return [
        sorted(block for block in blocks[first:stop] if block[1])
        for first, stop in pairwise(histories.unit_starts.tolist())
    ]


def distinct_schedules(game: Game, histories: Histories) -> list[tuple[Schedule, float]]:
    """Return each schedule that has a round, with its share, in an order of their own."""
    counts = Counter(map(tuple, filter(None, recorded_schedules(game, histories))))
    total = counts.total()
    return [(schedule, counts[schedule] / total) for schedule in sorted(counts)]


def describe(job: Job) -> None:
    """Run the rule `describe`, for designs that copy the fitted players."""
    game, player = job.config.built_game, job.config.data.players[0]
    schedules: dict[tuple[str, ...], Schedule] = {}
    others: dict[tuple[str, ...], tuple[str, ...]] = {}
    for trials in job.tables("trials"):
        units = game.units(trials, player)
        names = list(units.names[UNIT].itertuples(index=False, name=None))
        faced = game.other_units(trials, player)[UNIT].itertuples(index=False, name=None)
        schedules.update(zip(names, recorded_schedules(game, units.histories), strict=True))
        others.update(zip(names, faced, strict=True))
    order = in_natural_order(name for name, schedule in schedules.items() if schedule)
    faced_units = [others[name] for name in order]
    evidence, parameters = (
        table[table["strategy"].isin(job.config.names)]
        for table in map(job.table, ("evidence", "parameters"))
    )
    recorded = {
        "schedules": [schedules[name] for name in order],
        "own": _fitted(order, evidence, parameters),
        "other": _fitted(faced_units, evidence, parameters),
        "owners": {"own": owners_of(order).tolist(), "other": owners_of(faced_units).tolist()},
        "counts": {
            strategy.name: _counts(job, strategy, parameters)
            for strategy in job.config.built_strategies
            if strategy.lookup
        },
    }
    with job.writing(RECORDED) as partial:
        partial.write_text(json.dumps(recorded))


def _fitted(
    units: list[tuple[str, ...]], evidence: pd.DataFrame, parameters: pd.DataFrame
) -> dict[str, Any]:
    index = pd.MultiIndex.from_tuples(units, names=UNIT)
    matrix = evidence.pivot(index=UNIT, columns="strategy", values="log_evidence").loc[index]
    weights = pd.DataFrame(softmax(matrix.clip(lower=-1e300), axis=1), columns=matrix.columns)
    side = {name: {"weights": weights[name].tolist(), "parameters": {}} for name in weights}
    for (strategy, name), rows in parameters.groupby(["strategy", "parameter"]):
        side[strategy]["parameters"][name] = rows.set_index(UNIT)["mean"].loc[index].tolist()
    return side


def _counts(job: Job, strategy: Strategy, parameters: pd.DataFrame) -> list[list[int]]:
    game = job.config.built_game
    sides = (
        game.units(trials, player) for trials in job.tables("trials") for player in game.players
    )
    counts = Counts.joined(
        counts_of(units, strategy, posterior_means(units, strategy, parameters))[0]
        for units in sides
    )
    return [counts.keys.tolist(), counts.counts.tolist()]
