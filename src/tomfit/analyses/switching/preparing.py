"""Key what the model of switching stores."""

from tomfit.analyses.analysis import Inputs, Work
from tomfit.analyses.switching.settings import SwitchingSettings
from tomfit.data.trials import UNIT
from tomfit.fingerprints import fingerprint
from tomfit.inference.switching.cells import Cells
from tomfit.inference.switching.tasks import table_megabytes
from tomfit.store.keys import CODE, fit_causes, hashed
from tomfit.store.layout import SWITCHING_TABLES
from tomfit.store.model_code import model_fingerprint
from tomfit.store.workloads import SWITCHING_MODEL, Causes, Cohort, Fit, Workload

# Beside the model code.
SWITCHING_CODE = (
    "analyses/switching/schemas.py",
    "analyses/switching/settings.py",
    "analyses/switching/storing.py",
    "analyses/switching/tables.py",
)


def switching_causes(config: SwitchingSettings) -> Causes:
    """Return what the model of switching depends on, besides the players."""
    model, strategies = config.switching_model, config.switching_strategies
    return hashed(
        {
            "its strategies": [fit_causes(strategy, config) for strategy in strategies],
            "its rates": model.rates,
            "its cells": model.cells,
            CODE: model_fingerprint(config.built_game, *SWITCHING_CODE),
        }
    )


def switching_megabytes(config: SwitchingSettings, longest: int) -> float:
    """Return the memory that a thread needs, if no player has more than so many rounds."""
    cells = Cells(config.switching_strategies, config.switching_model.cells)
    return table_megabytes(longest, len(cells))


def prepare(inputs: Inputs) -> Work:
    config = inputs.config
    causes = switching_causes(config)
    shards = [
        Cohort(
            name=shard,
            rounds=rounds,
            fits=[
                Fit(fingerprint(shard, player, causes), SWITCHING_MODEL, player)
                for player in config.data.players
            ],
        )
        for shard, rounds in inputs.shards.items()
    ]
    longest = int(inputs.trials.groupby(UNIT, observed=True).size().max())
    workload = Workload(
        is_simulated=False,
        cohorts=shards,
        causes={SWITCHING_MODEL: causes},
        tables=SWITCHING_TABLES,
        megabytes_a_thread=switching_megabytes(config, longest),
    )
    return Work(
        (workload.key, inputs.keys["group"], config.report.subjects),
        workloads={"switch": {workload.key: workload}},
        for_report=["switching_examples.parquet"],
    )
