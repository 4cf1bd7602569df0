"""What each stored fit depends on, and so its key. Nothing else may enter, or work is redone."""

from importlib.metadata import version
from typing import Any

import numba
import numpy as np
import scipy

from tomfit.fingerprints import fingerprint, imports_fingerprint, source_fingerprint
from tomfit.pipeline.config import Config
from tomfit.pipeline.model_code import MODEL_CODE
from tomfit.pipeline.recovery.designs import Design, Generator
from tomfit.pipeline.recovery.settings import FITTED
from tomfit.strategies.strategy import Strategy
from tomfit.tables import FORMAT_VERSION

# A hash for each thing that a result depends on, under the words for it in `--dry-run`.
Causes = dict[str, str]

SAMPLER_LIBRARIES = ["nutpie", "arviz-stats"]
_CODE = "tomfit's model code"


class Keys:
    """Snakemake cannot see a change in imported code, so keys cover the code behind them."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def fit(self, strategy: Strategy) -> Causes:
        sources = self._config.strategy_sources.values()
        is_own = strategy.variant in map(fingerprint, sources)
        game, parameters = self._config.built_game, strategy.parameters
        causes = {
            "its source file" if is_own else "its definition": _definition(strategy),
            "its prior": _priors(strategy),
            "its grid": [(name, one.points) for name, one in parameters.items()],
            "the game": game.identity,
            "the tolerance": self._config.tolerance,
            _CODE: (FORMAT_VERSION, self._code(strategy)),
            "NumPy, SciPy or Numba": [one.__version__ for one in (np, scipy, numba)],
        }
        return {words: fingerprint(cause) for words, cause in causes.items()}

    def world(self, design: Design, generator: Generator, data: object) -> Causes:
        """Return what a generator's players depend on.

        `data` stands for whatever the design takes from the recorded players.
        """
        opponents = [
            FITTED if entry == FITTED else (self._player(self._config.strategy(entry)), fixed)
            for entry, fixed in design.opponent.entries
        ]
        causes = {
            "the seed": self._config.seed,
            "their lengths or roles": (design.rounds, design.study.blocks, design.study.role),
            "their game": self._config.built_game.identity,
            "their noise": design.noise,
            "their strategy": self._player(generator.strategy),
            "their parameters": (generator.fixed, design.parameters == FITTED),
            "their opponent": opponents,
            "what they take from the data": data,
            _CODE: source_fingerprint(*MODEL_CODE),
        }
        return {words: fingerprint(cause) for words, cause in causes.items()}

    def hierarchy(self, belief: str) -> object:
        """Return what a hierarchical fit depends on, but for the trials and its own settings."""
        config = self._config
        sources = source_fingerprint(*MODEL_CODE)
        code = sources, [version(name) for name in SAMPLER_LIBRARIES]
        return code, config.seed, config.built_game.identity, config.strategy(belief).variant

    def _player(self, strategy: Strategy) -> object:
        return _definition(strategy), _priors(strategy), self._code(strategy)

    def _code(self, strategy: Strategy) -> object:
        sources = self._config.strategy_sources.values()
        own = [
            imports_fingerprint(text) for text in sources if fingerprint(text) == strategy.variant
        ]
        return source_fingerprint(*MODEL_CODE), own


def simulated_keys(
    world: Causes, generator: str | None, fits: dict[str, dict[str, Causes]]
) -> dict[str, Any]:
    """Return the keys of a world's fits, and of its generator's posteriors, for each reading."""
    keys: dict[str, Any] = {"fits": {}, "posteriors": {}}
    for reading, by_name in fits.items():
        found = {name: fingerprint(world, causes) for name, causes in by_name.items()}
        own = found.get(generator or "")
        keys["fits"][reading] = list(found.values())
        keys["posteriors"][reading] = own and fingerprint(own, "posteriors")
    return keys


def _definition(strategy: Strategy) -> object:
    return strategy.name, strategy.variant, strategy.family, strategy.choice.parameters


def _priors(strategy: Strategy) -> object:
    return [(name, repr(parameter.prior)) for name, parameter in strategy.parameters.items()]
