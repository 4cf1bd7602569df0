"""Time the strategies on this machine, to size Slurm's jobs and for `--dry-run`."""

import math
import time
from collections.abc import Sequence

import numpy as np

from tomfit.analyses.recovery import PlayerSpec, World
from tomfit.config.model import Config
from tomfit.inference.evidence.grid import ROUNDS_OF_OVERHEAD
from tomfit.strategies.strategy import Strategy
from tomfit.study.dask_tasks import compute_evidence

_SAMPLE_ROUNDS = 20_000
# Beyond this the cost of a round hardly changes, and the sample would take as long as a job.
_LONGEST_SAMPLE = 5_000
# A sampled strategy takes a hundred times as long as most, so fewer players are timed.
_SAMPLED_SHARE = 1 / 12


def seconds_a_round(
    config: Config, strategies: Sequence[Strategy], rounds: int = 60
) -> dict[str, float]:
    """Time each strategy on a small sample of simulated players, who play so many rounds."""
    rounds = min(rounds, _LONGEST_SAMPLE)
    count = _SAMPLE_ROUNDS // (rounds + ROUNDS_OF_OVERHEAD) + 1
    sample = _sample_world(config, rounds).simulate(range(count))[0]
    rates = {}
    for strategy in strategies:
        compute_evidence(sample.units(0, 1), [strategy], config.tolerance)  # Loads the kernels.
        timed = math.ceil(count * _SAMPLED_SHARE) if strategy.is_sampled else count
        start = time.process_time()
        compute_evidence(sample.units(0, timed), [strategy], config.tolerance)
        seconds = time.process_time() - start
        rates[strategy.name] = seconds / (timed * (rounds + ROUNDS_OF_OVERHEAD))
    return rates


def _sample_world(config: Config, rounds: int) -> World:
    specs = [PlayerSpec(strategy, {}, np.ones(1)) for strategy in config.built_strategies]
    return World(
        config.built_game, [[(0, rounds)]], specs[len(specs) // 2], specs, 0.0, 0, "sample"
    )
