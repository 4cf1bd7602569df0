"""Strategies that can be sent to Dask's workers, which see neither the folder nor users' files."""

import json
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import Any

from tomfit.config.model import Config
from tomfit.errors import TomfitError
from tomfit.store.model_code import model_fingerprint
from tomfit.store.run import Run
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import OpponentConfidence

# A user's file runs under a name in sys.modules, which a worker's threads share.
_BUILDING = Lock()


@dataclass(frozen=True)
class _Portable(Strategy):
    """It travels as the settings that build it: a pickled kernel would be compiled anew."""

    settings: str = ""
    confidence: OpponentConfidence | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Unbuilt, (self.settings, self.name, self.confidence)


@dataclass(frozen=True)
class _Unbuilt:
    """Stands for the strategy, which only a task that uses it builds.

    The scheduler unpickles tasks too, and a failure in unpickling would not reach the job.
    """

    settings: str
    name: str
    confidence: OpponentConfidence | None

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        with _BUILDING:
            return getattr(_built(self), attribute)


@lru_cache(maxsize=256)
def _built(unbuilt: _Unbuilt) -> Strategy:
    values, strategy_sources, model_code = json.loads(unbuilt.settings)
    config = Config.from_record(values, strategy_sources)
    if model_fingerprint(config.built_game) != model_code:
        raise TomfitError(
            "A Dask worker has other model code than this run began with.\n"
            "Start the Dask workers anew, from the same installation as this command."
        )
    return config.named(unbuilt.name, unbuilt.confidence)


def portable_strategy(
    run: Run, config: Config, name: str, confidence: OpponentConfidence | None = None
) -> Strategy:
    settings = json.dumps([run.config, config.strategy_sources, run.model_code])
    strategy = config.named(name, confidence)
    return _Portable(**vars(strategy), settings=settings, confidence=confidence)
