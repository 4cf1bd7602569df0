"""Join the shards' tables, and note what recovery takes from them."""

import json

import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.data.section import Player
from tomfit.pipeline.recovery.recorded import Recorded, fitted_side
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import recorded_fit, shard_trials
from tomfit.study.fitting import in_order
from tomfit.tables import read_table
from tomfit.validation.worlds import recorded_schedules


def run(job: Job) -> None:
    assert job.config.data is not None
    players, shards = job.config.data.players, job.plan["shards"].values()
    paths = [recorded_fit(key) for one in shards for keys in one["fits"].values() for key in keys]
    tables = {
        name: in_order([read_table(one[name]) for one in paths], job.config.names)
        for name in ("evidence", "parameters")
    }
    for name, table in tables.items():
        job.write(name, table[table["player"].isin(players)])
    with job.writing("recorded.json") as partial:
        partial.write_text(json.dumps(_recorded(job, players[0], tables)))


def _recorded(job: Job, player: Player, tables: dict[str, pd.DataFrame]) -> Recorded:
    schedules: dict[tuple[str, str], list[tuple[int, int]]] = {}
    partners: dict[tuple[str, str], tuple[str, str]] = {}
    for shard in job.plan["shards"]:
        trials = read_table(shard_trials(shard))
        units = job.config.built_game.units(trials, player)
        names = zip(units.names["subject"], units.names["condition"], strict=True)
        schedules |= dict(zip(names, recorded_schedules(units.histories), strict=True))
        if "pair" in trials:
            for first in trials.drop_duplicates(["subject", "condition"]).itertuples():
                partners[first.subject, first.condition] = first.partner, first.partner_condition
    order = in_natural_order(name for name, schedule in schedules.items() if schedule)
    recorded: Recorded = {"schedules": [schedules[name] for name in order]}
    if job.details["wants_fits"]:
        index = pd.MultiIndex.from_tuples(order, names=["subject", "condition"])
        faced = "opponent" if player == "subject" else "subject"
        others = (
            (index.map(partners.get).set_names(index.names), player) if partners else (index, faced)
        )
        for side, (who, whose) in {"own": (index, player), "other": others}.items():
            parts = (table[table["player"] == whose] for table in tables.values())
            recorded[side] = fitted_side(who, *parts)
    return recorded
