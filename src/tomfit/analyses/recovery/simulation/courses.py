"""What the model of switching makes of simulated players, beside what they really did."""

from collections.abc import Sequence

import numpy as np

from tomfit.arrays import Flags, Integers
from tomfit.inference.switching.result import CHANGES_PARAMETERS, CHANGES_STRATEGY, Switches
from tomfit.play.histories import Histories, positions_within, starts_of
from tomfit.play.players import Players
from tomfit.play.switchers import Switchers
from tomfit.strategies.strategy import Strategy

STEADY = "steady"
# What a player really did, by its code in the column "truth".
TRUTHS = (STEADY, CHANGES_PARAMETERS, CHANGES_STRATEGY)
# Shares of a round are summed as whole numbers, so many to a round, which no order can round.
PARTS = 2**30
# Probabilities this close are equal but for rounding.
_TIE = 1e-9


def course_columns(
    histories: Histories,
    subjects: Players | Switchers,
    switches: Switches,
    followed: Sequence[Strategy],
) -> dict[str, np.ndarray]:
    """Reduce each player's rounds to a row. Only rounds of a followed strategy can be right."""
    switchers = _as_switchers(subjects, histories)
    real = histories.round_units, positions_within(histories.unit_lengths)
    firsts = starts_of(histories.unit_lengths)[:-1]

    def summed(by_round: np.ndarray) -> Integers:
        return np.add.reduceat(by_round.astype(np.int64), firsts)

    def varies(by_round: np.ndarray) -> Flags:
        return np.fmax.reduceat(by_round, firsts) > np.fmin.reduceat(by_round, firsts)

    stages, strategies = switchers.stage_of[real], switchers.strategies
    names = [strategy.name for strategy in strategies]
    truth = np.zeros(len(histories), dtype=np.int64)
    for values in switchers.parameters.values():
        # A parameter that one stage has and another lacks has changed too.
        changes = varies(values[real]) | varies(np.isnan(values[real]).astype(int))
        truth[changes] = TRUTHS.index(CHANGES_PARAMETERS)
    truth[varies(np.array([*map(names.index, names)])[stages])] = TRUTHS.index(CHANGES_STRATEGY)

    fitted = [strategy.name for strategy in followed]
    is_true = (np.array(names)[:, None] == np.array(fitted))[stages]
    stated = switches.probability.max(axis=1)
    is_best = switches.probability >= stated[:, None] - _TIE
    # Strategies that tie share the round.
    right = (is_best & is_true).sum(axis=1) / is_best.sum(axis=1)
    of_mind = np.array([strategy.has_theory_of_mind for strategy in strategies])
    return {
        "log_bayes_factor": switches.log_bayes_factor,
        "verdict": switches.verdict,
        "truth": truth,
        "has_theory_of_mind": summed(of_mind[stages]) > 0,
        "rounds": summed(is_true.any(axis=1)),
        "right": summed(np.rint(right * PARTS)),
        "stated": summed(np.rint(stated * PARTS) * is_true.any(axis=1)),
        **{f"rounds {name}": summed(used) for name, used in zip(fitted, is_true.T, strict=True)},
    }


def _as_switchers(subjects: Players | Switchers, histories: Histories) -> Switchers:
    if isinstance(subjects, Switchers):
        return subjects
    players, _ = np.indices((len(histories), histories.unit_lengths.max()))
    return Switchers([subjects], np.zeros_like(players), players)
