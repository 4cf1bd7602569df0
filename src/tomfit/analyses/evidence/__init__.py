"""Each player's evidence for each strategy, and her parameters."""

import pandas as pd

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.evidence.fit import fit
from tomfit.analyses.evidence.schemas import SCHEMAS
from tomfit.analyses.evidence.text import evidence_caveats, evidence_methods
from tomfit.analyses.job import Job
from tomfit.fingerprints import fingerprint
from tomfit.store.keys import fit_causes
from tomfit.store.workloads import Cohort, Fit, Workload
from tomfit.study.fitting import in_order
from tomfit.tables import Tables

__all__ = ["ANALYSIS", "evidence_caveats", "evidence_methods"]


def _prepare(inputs: Inputs) -> Work:
    config = inputs.config
    causes = {strategy.name: fit_causes(strategy, config) for strategy in config.fitted_strategies}

    def fits_of(shard: str) -> list[Fit]:
        return [
            Fit(fingerprint(shard, player, causes[name]), name, player)
            for player in config.fitted_players
            for name in causes
        ]

    shards = [
        Cohort(name=shard, rounds=rounds, fits=fits_of(shard))
        for shard, rounds in inputs.shards.items()
    ]
    workload = Workload(is_simulated=False, cohorts=shards, causes=causes)
    # Listing a challenger among the strategies changes the tables, and no fit.
    depends_on = workload.key, config.data.players, config.names
    return Work(depends_on, workloads={"fit": {workload.key: workload}})


def _combine(job: Job) -> Tables:
    names, players = job.config.names, job.config.data.players

    def reported(part: pd.DataFrame) -> pd.DataFrame:
        return part[part["player"].isin(players) & part["strategy"].isin(names)]

    return {name: in_order([*map(reported, job.tables(name))], names) for name in SCHEMAS}


ANALYSIS = Analysis(
    name="evidence",
    schemas=SCHEMAS,
    compute=_combine,
    prepare=_prepare,
    stages={"fit": fit},
    caveats=lambda found: evidence_caveats(found.tables["evidence"], found.config.tolerance),
    methods=lambda found: [evidence_methods(found.config.built_strategies, found.config.tolerance)],
)
