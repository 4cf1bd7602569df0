"""What the model of switching gives for each unit, and for each round."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from tomfit.arrays import Floats, Integers

# The Bayes factor from which a verdict is given, as for a player's strategy.
DECISIVE = math.log(3)
CHANGES_STRATEGY, CHANGES_PARAMETERS = "changes_strategy", "changes_parameters"
CHANGES_EITHER, NO_CHANGE_FOUND = "changes_either", "no_change_found"


@dataclass(frozen=True)
class Switches:
    # By unit. That of the whole model, in which she may switch.
    log_evidence: Floats
    # Given that she never switches; that she does, but only among one strategy's parameters; and
    # that she changes strategy at least once. They are NaN where that cannot happen.
    steady_log_evidence: Floats
    parameter_change_log_evidence: Floats
    strategy_change_log_evidence: Floats
    # Posterior means.
    rate: Floats
    strategy_changes: Floats
    parameter_changes: Floats
    # Her most expected change of strategy, the expected number of such changes, and its likeliest
    # round, counted from 0 through her blocks.
    from_strategy: Integers
    to_strategy: Integers
    such_changes: Floats
    change_step: Integers

    # Rounds x strategies. Given all her rounds, and given only the earlier ones.
    probability: Floats
    predicted: Floats
    # That she uses it, and used another in the round before.
    taken_up: Floats

    @property
    def log_bayes_factor(self) -> Floats:
        return self.log_evidence - self.steady_log_evidence

    @property
    def verdict(self) -> np.ndarray:
        strategy, parameters = (
            np.nan_to_num(evidence, nan=-np.inf)
            for evidence in (self.strategy_change_log_evidence, self.parameter_change_log_evidence)
        )
        return np.select(
            [
                self.log_bayes_factor <= DECISIVE,
                strategy > parameters + DECISIVE,
                parameters > strategy + DECISIVE,
            ],
            [NO_CHANGE_FOUND, CHANGES_STRATEGY, CHANGES_PARAMETERS],
            CHANGES_EITHER,
        )

    @classmethod
    def joined(cls, parts: Sequence["Switches"]) -> "Switches":
        return cls(
            *(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls))
        )
