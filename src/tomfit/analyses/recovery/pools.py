"""Simulated studies, drawn from a pool of players who are already fitted."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.random import Generator

from tomfit.arrays import Floats, Integers
from tomfit.inference.group.islands import Precision
from tomfit.inference.group.result import GroupFit
from tomfit.inference.group.selector import PriorCount, Selector

# Results are averaged over many studies, so each needs few particles.
_ROUGH = Precision(np.inf, np.inf, np.inf, islands=2, particles=150)
_TIMED_GROUPS, _TIMED_SUBJECTS = 10, 40


@dataclass(frozen=True)
class Pool:
    # For each generator, players x fitted strategies.
    log_evidence: Sequence[Floats]
    selector: Selector

    def draw(self, shares: Floats, subjects: int, random: Generator) -> Floats:
        """Sample a group from a population with these shares of the generators."""
        counts = random.multinomial(subjects, shares / shares.sum())
        return np.concatenate(
            [
                random.choice(players, count, replace=count > len(players))
                for players, count in zip(self.log_evidence, counts, strict=True)
            ]
        )

    def select(
        self, group: Floats, random: Generator, families: Integers | None = None
    ) -> GroupFit:
        selector = replace(self.selector, seed=int(random.integers(2**32)), precision=_ROUGH)
        return selector(group, families)


def frequency_errors(
    pool: Pool, truths: Sequence[int | None], subjects: int, studies: int, random: Generator
) -> dict[str, Floats | float]:
    """Compare estimated and true frequencies, in populations whose shares are drawn evenly.

    `truths` gives each generator's column. Generators that were not fitted take no part.
    """
    columns = np.arange(pool.log_evidence[0].shape[1])
    is_column = np.array([columns == truth for truth in truths])
    shares = random.exponential(size=(studies, len(truths))) * is_column.any(axis=1)
    true = (shares / shares.sum(axis=1, keepdims=True)) @ is_column
    fits = [pool.select(pool.draw(study, subjects, random), random) for study in shares]
    found, lower, upper = np.array(
        [(fit.frequency, fit.lower, fit.upper) for fit in fits]
    ).swapaxes(0, 1)
    covered = (lower <= true) & (true <= upper)
    return {
        "bias": (found - true).mean(axis=0),
        "mean_absolute_error": np.abs(found - true).mean(axis=0),
        # No interval holds a share of exactly 0 or 1, which the prior rules out.
        "coverage": np.where((true[0] > 0) & (true[0] < 1 - 1e-12), covered.mean(axis=0), np.nan),
        "leader_found": (found.argmax(axis=1) == true.argmax(axis=1)).mean(),
    }


def frequencies_when_pure(pool: Pool, subjects: int, studies: int, random: Generator) -> Floats:
    """Return generators x fitted: the mean estimate for a group that has only one generator."""

    def estimate(shares: Floats) -> Floats:
        return pool.select(pool.draw(shares, subjects, random), random).frequency

    pure = np.eye(len(pool.log_evidence))
    return np.array(
        [np.mean([estimate(shares) for _ in range(studies)], axis=0) for shares in pure]
    )


@cache
def seconds_a_subject(prior: PriorCount, strategies: int) -> float:
    """Time model selection on a few made-up groups."""
    pool, random = Pool([], Selector(prior)), np.random.default_rng(0)
    first, *groups = random.normal(0, 3, (_TIMED_GROUPS + 1, _TIMED_SUBJECTS, strategies))
    pool.select(first, random)  # Loads the kernels.
    start = time.process_time()
    for group in groups:
        pool.select(group, random)
    return (time.process_time() - start) / (_TIMED_GROUPS * _TIMED_SUBJECTS)
