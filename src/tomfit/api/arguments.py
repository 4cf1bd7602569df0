"""Check the arguments that the public functions share."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from tomfit.arrays import Floats
from tomfit.errors import TomfitError, listed
from tomfit.pipeline.models import Models
from tomfit.settings.faults import validated
from tomfit.settings.fields import as_list
from tomfit.strategies.library import Library
from tomfit.strategies.strategy import Strategy

Game = str | Mapping[str, Any]
Settings = Mapping[str, Any] | None


def checked_models(strategies: object, **settings: Any) -> Models:
    """Validate arguments as the config's settings of the same names. None asks for the default."""
    given = {
        key: value for key, value in settings.items() if value is not None or key == "tolerance"
    }
    library = Library()
    if strategies is not None:
        entries = as_list(plain(strategies))
        given["strategies"] = [library.entry_for(strategy) for strategy in entries]
    models = validated(Models, plain(given), context=library)
    models.check_own_strategies()
    return models


def plain(value: Any) -> Any:
    """Turn NumPy and pandas values into the lists and numbers that a config would hold."""
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise TomfitError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def parameter_values(strategy: Strategy, given: Settings, count: int) -> dict[str, Floats]:
    """Check values for some of a strategy's parameters: one number, or one for each player."""
    values = {}
    for name, value in dict({} if given is None else given).items():
        if name not in strategy.parameters:
            raise TomfitError(
                f'{strategy.name} has no parameter "{name}". '
                f"It has: {listed(strategy.parameters) or 'none'}."
            )
        low, high = strategy.parameters[name].limits
        try:
            values[name] = np.broadcast_to(np.asarray(value, dtype=float), count).copy()
        except (TypeError, ValueError):
            raise TomfitError(f"{name} must be one number, or {count} of them.") from None
        if not (np.isfinite(values[name]) & (values[name] >= low) & (values[name] <= high)).all():
            raise TomfitError(f"{name} must lie between {low:g} and {high:g}.")
    for simplex in strategy.simplexes:
        parts = [values[name] for name in simplex if name in values]
        if parts and (len(parts) < len(simplex) or (np.sum(parts, axis=0) > 1 + 1e-9).any()):
            raise TomfitError(f"Give all of {listed(simplex)}, with a sum of at most 1.")
    return values
