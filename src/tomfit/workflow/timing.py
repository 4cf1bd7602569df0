"""Time the strategies on this machine, to size Slurm's jobs and for `--dry-run`."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tomfit.analyses.recovery import PlayerSpec, World
from tomfit.config.model import Config
from tomfit.inference.evidence.grid import ROUNDS_OF_OVERHEAD
from tomfit.play.histories import Histories
from tomfit.store.workloads import SWITCHING_MODEL
from tomfit.study.dask_tasks import compute_evidence, compute_switching

_SAMPLE_ROUNDS = 20_000
# Beyond this the cost of a round hardly changes, and the sample would take as long as a job.
_LONGEST_SAMPLE = 5_000
# A sampled strategy takes a hundred times as long as most, so fewer players are timed.
_SAMPLED_SHARE = 1 / 12


def seconds_a_round(config: Config, names: Sequence[str], rounds: int = 60) -> dict[str, float]:
    """Time each strategy on a small sample of simulated players, who play so many rounds."""
    rounds = min(rounds, _LONGEST_SAMPLE)
    count = _SAMPLE_ROUNDS // (rounds + ROUNDS_OF_OVERHEAD) + 1
    sample = _sample_world(config, rounds).simulate(range(count))[0]
    rates = {}
    for name in names:
        fit: Callable[[Histories], object]
        if name == SWITCHING_MODEL:
            strategies = config.switching_strategies
            fit = partial(compute_switching, strategies=strategies, model=config.switching_model)
        else:
            strategies = [config.named(name)]
            fit = partial(compute_evidence, strategies=strategies, tolerance=config.tolerance)
        fit(sample.units(0, 1))  # Loads the kernels.
        is_slow = any(strategy.is_sampled for strategy in strategies)
        timed = math.ceil(count * _SAMPLED_SHARE) if is_slow else count
        start = time.process_time()
        fit(sample.units(0, timed))
        seconds = time.process_time() - start
        rates[name] = seconds / (timed * (rounds + ROUNDS_OF_OVERHEAD))
    return rates


def _sample_world(config: Config, rounds: int) -> World:
    specs = [PlayerSpec(strategy, {}, np.ones(1)) for strategy in config.built_strategies]
    return World(
        config.built_game, [[(0, rounds)]], specs[len(specs) // 2], specs, 0.0, 0, "sample"
    )
