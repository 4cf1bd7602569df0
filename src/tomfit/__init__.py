"""Which strategy did each player use, and how deeply did they reason about the other?

Start with `read_trials` or `simulate`, pass the trials to `fit`, and its result to `bms`.
`adequacy` says how far to believe the answer. `help(tomfit.fit)` describes a function.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tomfit.errors import TomfitError, TomfitWarning

if TYPE_CHECKING:
    from tomfit import tiger
    from tomfit.api import (
        adequacy,
        bms,
        check_strategy,
        contrast,
        effects,
        fit,
        fit_parameters,
        load,
        predict,
        read_trials,
        simulate,
        switching,
    )

__all__ = [
    "TomfitError",
    "TomfitWarning",
    "adequacy",
    "bms",
    "check_strategy",
    "contrast",
    "effects",
    "fit",
    "fit_parameters",
    "load",
    "predict",
    "read_trials",
    "simulate",
    "switching",
    "tiger",
]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line starts without pandas and Numba.
    if name == "tiger":
        return import_module("tomfit.tiger")
    if name in __all__:
        from tomfit import api

        return getattr(api, name)
    raise AttributeError(f"module 'tomfit' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
