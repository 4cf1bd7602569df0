"""How often switching is found in simulated players, tallied batch by batch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tomfit.analyses.recovery.classification import proportion
from tomfit.analyses.recovery.simulation.courses import PARTS, TRUTHS
from tomfit.arrays import Integers
from tomfit.inference.switching.result import (
    CHANGES_EITHER,
    CHANGES_PARAMETERS,
    CHANGES_STRATEGY,
)
from tomfit.strategies.strategy import Strategy

# The column for each verdict that finds a change.
_VERDICTS = {
    "found_strategy": CHANGES_STRATEGY,
    "found_parameters": CHANGES_PARAMETERS,
    "found_either": CHANGES_EITHER,
}
_COUNTS = [
    *("players", "rounds", "right", "stated", *_VERDICTS),
    *("ordinary_right", "never_used", "without_theory_of_mind", "credited"),
]


class Detections:
    """Counts only, by generator and by what her players really did."""

    def __init__(self, generators: int, fitted: Sequence[Strategy]) -> None:
        self._names = [strategy.name for strategy in fitted]
        self._of_mind = np.array([strategy.has_theory_of_mind for strategy in fitted])
        # _COUNTS, then the players whom each strategy fits best. Python's integers never overflow.
        self._counts = np.zeros((generators, len(TRUTHS), len(_COUNTS) + len(fitted)), dtype=object)

    @property
    def record(self) -> list[Any]:
        """What `merge` takes, in a form that JSON holds exactly."""
        return self._counts.tolist()

    def merge(self, record: list[Any]) -> None:
        self._counts += np.array(record, dtype=object)

    def add(self, generator: int, courses: Mapping[str, np.ndarray], best: Integers) -> None:
        """`best` is each player's strategy according to the ordinary fit."""
        rounds = np.column_stack([courses[f"rounds {name}"] for name in self._names])
        in_best, lacks_mind = rounds[np.arange(len(best)), best], ~courses["has_theory_of_mind"]
        counts = {
            "players": np.ones_like(best),
            "rounds": courses["rounds"],
            "right": courses["right"],
            "stated": courses["stated"],
            **{name: courses["verdict"] == verdict for name, verdict in _VERDICTS.items()},
            "ordinary_right": in_best,
            "never_used": in_best == 0,
            "without_theory_of_mind": lacks_mind,
            "credited": lacks_mind & self._of_mind[best],
        }
        is_best = best[:, None] == np.arange(len(self._names))
        rows = np.column_stack([*(counts[name] for name in _COUNTS), is_best]).astype(object)
        for truth, total in enumerate(self._counts[generator]):
            total += rows[courses["truth"] == truth].sum(axis=0)

    def table(self, labels: Sequence[str]) -> pd.DataFrame:
        """Return a row for each generator, and for all, and each truth that has any players."""
        counts = np.concatenate([self._counts, self._counts.sum(axis=0, keepdims=True)])
        generators, truths = np.nonzero(counts[:, :, 0])
        own, by_best = np.hsplit(counts[generators, truths].astype(float), [len(_COUNTS)])
        count = pd.DataFrame(own, columns=_COUNTS)
        players, rounds = count["players"], count["rounds"]
        return pd.DataFrame(
            {
                "generator": np.array([*labels, "all"])[generators],
                "truth": np.array(TRUTHS)[truths],
                "players": players.astype(int),
                **proportion("found", count[[*_VERDICTS]].sum(axis=1), players),
                **{name: count[name] / players for name in _VERDICTS},
                "accuracy": count["right"] / PARTS / rounds,
                "stated_probability": count["stated"] / PARTS / rounds,
                "ordinary_accuracy": count["ordinary_right"] / rounds,
                "taken_for": np.array(self._names)[by_best.argmax(axis=1)],
                "taken_for_share": by_best.max(axis=1) / players,
                "never_used": count["never_used"] / players,
                "false_credit": count["credited"] / count["without_theory_of_mind"],
            }
        )
