"""The two kinds of outcome, each as a regression and the way back from its latent scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr

from tomfit.analyses.adequacy import OF_MIND
from tomfit.arrays import Flags, Floats
from tomfit.inference.chains import Effort
from tomfit.inference.effects.design import Design, Regression, normal_points
from tomfit.inference.effects.family import SUBJECT_POINTS, fit_family
from tomfit.inference.effects.likelihoods import Likelihoods
from tomfit.inference.effects.parameters import fit_parameters
from tomfit.inference.intervals import TAILS
from tomfit.strategies.strategy import Strategy

_PARAMETER_POINTS = 32
# A normal prior's quantile function is infinite at 0 and 1.
_FURTHEST_POSITION = 8.0


@dataclass(frozen=True)
class Outcomes:
    names: list[str]
    regression: Regression
    # From latent values to the outcomes' own scales. The last axis is the outcome.
    values: Callable[[Floats], Floats]
    # Points x outcomes: people who together stand for a standard normal population.
    people: Floats
    # The scale on which effects are given.
    effect_scale: Callable[[Floats], Floats]
    # Units x outcomes: the columns of the table of players' estimates.
    estimates: dict[str, Floats]

    def means(self, rows: Floats) -> Floats:
        """Return the population's means at rows of the design: chains x draws x rows x outcomes."""
        coefficients, spreads = self.regression.coefficients, self.regression.spreads
        typical = (coefficients @ rows.T).swapaxes(2, 3)
        total = sum(self.values(typical + spreads[:, :, None] * person) for person in self.people)
        return np.asarray(total) / len(self.people)


def use_of_mind(
    log_evidence: Sequence[Floats], is_of_mind: Flags, design: Design, seed: int, effort: Effort
) -> Outcomes:
    regression = fit_family(log_evidence, is_of_mind, design, seed, effort)
    people = SUBJECT_POINTS[:, None] if design.has_repeats else np.zeros((1, 1))
    probabilities = {"mean": regression.own.mean(axis=0)}
    return Outcomes([OF_MIND], regression, expit, people, _log_odds, probabilities)


def parameters_of(
    strategy: Strategy, likelihoods: Likelihoods, design: Design, seed: int, effort: Effort
) -> Outcomes:
    regression, guesses = fit_parameters(likelihoods, design, seed, effort)
    names = strategy.continuous

    def values(positions: Floats) -> Floats:
        shares = ndtr(positions.astype(float).clip(-_FURTHEST_POSITION, _FURTHEST_POSITION))
        found = strategy.at_quantiles(dict(zip(names, np.moveaxis(shares, -1, 0), strict=True)))
        return np.stack([found[name] for name in names], axis=-1)

    # Shuffled apart, since the probabilities of three or more actions depend on each other.
    points = np.tile(normal_points(_PARAMETER_POINTS), (len(names), 1))
    people = np.random.default_rng(0).permuted(points, axis=1).T
    own = values(regression.own)
    lower, upper = np.quantile(own, TAILS, axis=0)
    estimates = {"mean": own.mean(axis=0), "lower": lower, "upper": upper}
    estimates["guessing"] = guesses[:, None].repeat(len(names), axis=1)
    return Outcomes(names, regression, values, people, lambda means: means, estimates)


def _log_odds(shares: Floats) -> Floats:
    return logit(shares.clip(1e-15, 1 - 1e-15))
