"""Make a strategy of a user's file, module or class."""

import math
import sys
from dataclasses import replace
from pathlib import PurePath
from types import ModuleType
from typing import Annotated, Literal

from pydantic import Field

from tomfit.errors import TomfitError
from tomfit.fingerprints import fingerprint
from tomfit.settings.faults import validated
from tomfit.settings.fields import Section
from tomfit.strategies.choice import DIRECT, SOFTMAX
from tomfit.strategies.guard import RESERVED_NAMES, explaining, guarded_learner
from tomfit.strategies.prior_settings import PriorChoice
from tomfit.strategies.strategy import Parameter, Strategy
from tomfit.strategies.tom import TEMPERATURE

# The base grid along each learning parameter, by their number.
_POINTS = {1: 100, 2: 24, 3: 10}
_FEWEST_POINTS = 6


class _DeclaredParameter(PriorChoice):
    limits: tuple[float, float] | None = None


class _Declarations(Section):
    PARAMETERS: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], _DeclaredParameter] = {}
    CHOICE: Literal["softmax", "probabilities"] = "softmax"
    FAMILY: str = "other"


def strategy_from_source(source: str, path: str) -> Strategy:
    """Run a strategy file. The strategy is named after it."""
    digest = fingerprint(source)
    module = ModuleType(f"tomfit_strategy_{digest}")
    # Dataclasses look their module up while it runs. It does not stay: pickling would then send
    # workers its name rather than its code.
    sys.modules[module.__name__] = module
    try:
        with explaining(path):
            exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return replace(strategy_from_object(module, PurePath(path).stem, path), variant=digest)


def strategy_from_object(definition: object, name: str, origin: str) -> Strategy:
    for function in ("start", "value", "learn"):
        if not callable(getattr(definition, function, None)):
            raise TomfitError(
                f"{origin}: there is no function {function}.\n"
                "A strategy defines start, value and learn; see docs/your-strategy.md."
            )
    given = {
        key: getattr(definition, key)
        for key in _Declarations.model_fields
        if hasattr(definition, key)
    }
    declared = validated(_Declarations, given, lambda place: f"{origin}, ")
    if taken := RESERVED_NAMES & set(declared.PARAMETERS):
        raise TomfitError(f'{origin}: "{taken.pop()}" names a column of the trials.\nRename it.')
    choice = SOFTMAX if declared.CHOICE == "softmax" else DIRECT
    learning = [
        key
        for key, declaration in declared.PARAMETERS.items()
        if key not in choice.parameters and declaration.fixed is None
    ]
    points = _POINTS.get(len(learning), _FEWEST_POINTS)
    parameters = {
        key: Parameter(declaration.build(), points, declaration.limits or (-math.inf, math.inf))
        for key, declaration in declared.PARAMETERS.items()
    }
    if choice is SOFTMAX:
        prior = parameters.pop("temperature", TEMPERATURE).prior
        parameters["temperature"] = replace(TEMPERATURE, prior=prior)
    for key, parameter in parameters.items():
        if not parameter.allows(parameter.prior):
            low, high = parameter.limits
            raise TomfitError(f"{origin}: keep the prior of {key} between {low:g} and {high:g}.")
    return Strategy(
        name, declared.FAMILY, guarded_learner(definition, origin, choice), choice, parameters
    )
