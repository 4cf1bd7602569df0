"""What each stored fit depends on, and so its key. Nothing else may enter, or work is redone.

Snakemake cannot see a change in imported code, so keys cover the code behind them.
"""

from collections.abc import Mapping

import numba
import numpy as np
import scipy

from tomfit.fingerprints import fingerprint, imports_fingerprint
from tomfit.store.model_code import model_fingerprint
from tomfit.store.workloads import Causes
from tomfit.strategies.strategy import Strategy
from tomfit.study.models import Models
from tomfit.tables import FORMAT_VERSION

CODE = "tomfit's model code"


def hashed(causes: Mapping[str, object]) -> Causes:
    return {words: fingerprint(cause) for words, cause in causes.items()}


def fit_causes(strategy: Strategy, models: Models) -> Causes:
    """Return what a strategy's fit depends on, besides the players."""
    is_own = _own_source(strategy, models) is not None
    return hashed(
        {
            "its source file" if is_own else "its definition": _definition(strategy),
            "its prior": _priors(strategy),
            "its grid": (
                strategy.keeps_grid,
                [(name, parameter.points) for name, parameter in strategy.parameters.items()],
            ),
            "the game": models.built_game.identity,
            "learning_carries_over": models.learning_carries_over,
            "the tolerance": models.tolerance,
            CODE: (FORMAT_VERSION, _code(strategy, models)),
            "NumPy, SciPy or Numba": [library.__version__ for library in (np, scipy, numba)],
        }
    )


def play_causes(strategy: Strategy, models: Models) -> object:
    """Return what a strategy's simulated play depends on."""
    return _definition(strategy), _priors(strategy), _code(strategy, models)


def _code(strategy: Strategy, models: Models) -> object:
    source = _own_source(strategy, models)
    return model_fingerprint(models.built_game), source and imports_fingerprint(source)


def _own_source(strategy: Strategy, models: Models) -> str | None:
    sources = models.strategy_sources.values()
    return next((text for text in sources if fingerprint(text) == strategy.variant), None)


def _definition(strategy: Strategy) -> object:
    return strategy.name, strategy.variant, strategy.family, strategy.choice.parameters


def _priors(strategy: Strategy) -> object:
    return [(name, repr(parameter.prior)) for name, parameter in strategy.parameters.items()]
