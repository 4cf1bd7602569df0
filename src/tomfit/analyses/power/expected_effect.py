"""The difference in a parameter that a plan expects between two groups."""

from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat
from scipy.special import ndtr

from tomfit.analyses.effects import with_parameters
from tomfit.arrays import Floats
from tomfit.errors import TomfitError, suggestion
from tomfit.inference.effects.design import normal_points
from tomfit.settings.faults import Place, SettingError, blaming
from tomfit.settings.fields import Section, Text
from tomfit.strategies.priors import Prior
from tomfit.study.models import Models

_VALUES = 200
# As a share of the prior's SD.
_TOLERANCE = 0.01


class ExpectedEffect(Section):
    strategy: Text
    """One of `strategies`, which all subjects are taken to use."""
    parameter: Text
    """The one that differs."""
    means: Annotated[list[float], Field(min_length=2, max_length=2)]
    """Its mean in each of two groups."""
    sd: NonNegativeFloat
    """Its standard deviation between the people of one group."""

    def check(self, models: Models, place: Place) -> None:
        with blaming(*place, "strategy"):
            strategy = with_parameters(models, self.strategy)
        shares = {name for simplex in strategy.simplexes if len(simplex) > 1 for name in simplex}
        if self.parameter in shares:
            problem = "This probability cannot change alone. Choose another parameter."
            raise SettingError((*place, "parameter"), problem)
        if self.parameter not in strategy.continuous:
            problem = f'{strategy.name} has no free, continuous parameter "{self.parameter}".'
            advice = suggestion(self.parameter, strategy.continuous)
            raise SettingError((*place, "parameter"), f"{problem} {advice}")
        if self.means[0] == self.means[1]:
            raise SettingError((*place, "means"), "These are equal. Give the difference to find.")
        with blaming(*place, "means"):
            self.populations(models)

    def populations(self, models: Models) -> list[Floats]:
        """Return equally likely values of the parameter, for each group."""
        prior = with_parameters(models, self.strategy).parameters[self.parameter].prior
        return [_population(prior, mean, self.sd) for mean in self.means]


def _population(prior: Prior, mean: float, sd: float) -> Floats:
    """Find the values with this mean and SD that are normal on the probit of the prior quantile."""
    # Every job imports this module, and few need the optimiser.
    from scipy.optimize import least_squares

    points = normal_points(_VALUES)

    def values(centre: float, spread: float) -> Floats:
        return prior.quantile(ndtr((centre + spread * points).clip(-8, 8)))

    def misses(guess: Floats) -> Floats:
        found = values(*guess)
        return np.array([found.mean() - mean, found.std() - sd]) / values(0, 1).std()

    best = least_squares(misses, [0.0, 0.5], bounds=([-8, 0], [8, 3]))
    if np.abs(best.fun).max() > _TOLERANCE:
        raise TomfitError(
            f"A mean of {mean:g} with an SD of {sd:g} does not fit in the prior, which is {prior}. "
            "Move the mean inwards, lower the SD or widen the prior."
        )
    return values(*best.x)
