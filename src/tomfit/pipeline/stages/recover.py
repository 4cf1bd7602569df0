"""Simulate a batch of one strategy's players, and find the strategy that fits each best."""

import numpy as np
import pandas as pd

from tomfit.pipeline.dask_tasks import compute_evidence
from tomfit.pipeline.stages.job import Job
from tomfit.play.streams import Streams
from tomfit.validation.recovery import Design, best_strategies, simulate_design


def run(job: Job) -> None:
    config, design = job.config, Design(**job.plan["design"])
    assert config.recovery is not None
    generator, opponent = map(config.strategy, (job.details["generator"], config.recovery.opponent))
    topic = f"{generator.name} against {opponent.name}"
    streams = Streams(config.seed, topic, range(*job.details["players"]))
    histories = simulate_design(config.built_game, design, generator, opponent, streams)
    fits = compute_evidence(histories, config.built_strategies, config.tolerance, cores=job.cores)
    log_evidence = np.column_stack([fit.log_evidence for fit in fits])
    best = best_strategies(log_evidence, streams.uniform("ties", 1)[:, 0])
    recovered = {
        "design": design.name,
        "generator": generator.name,
        "fitted": np.array(config.names)[best],
        "simulated_player": streams.players,
    }
    job.write("recovered", pd.DataFrame(recovered))
