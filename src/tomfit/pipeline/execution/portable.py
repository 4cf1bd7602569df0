"""Strategies that can be sent to Dask's workers, which see neither the folder nor users' files."""

import json
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import Any

from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.model_code import check_is_planned_code
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import OpponentConfidence

# A user's file runs under a name in sys.modules, which a worker's threads share.
_BUILDING = Lock()


@dataclass(frozen=True)
class _Portable(Strategy):
    """It travels as the settings that build it: a pickled kernel would be compiled anew."""

    settings: str = ""
    entry: str = ""
    reading: OpponentConfidence | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Unbuilt, (self.settings, self.entry, self.reading)


@dataclass(frozen=True)
class _Unbuilt:
    """Stands for the strategy, which only a task that uses it builds.

    The scheduler unpickles tasks too, and a failure in unpickling would not reach the job.
    """

    settings: str
    entry: str
    reading: OpponentConfidence | None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        with _BUILDING:
            return getattr(_built(self), name)


@lru_cache(maxsize=256)
def _built(unbuilt: _Unbuilt) -> Strategy:
    plan = json.loads(unbuilt.settings)
    remedy = "Start the Dask workers anew, from the same installation as this command."
    check_is_planned_code(plan["model_code"], remedy)
    return Config.from_plan(plan).strategy(unbuilt.entry, unbuilt.reading)


def portable_strategies(
    plan: Plan, config: Config, reading: OpponentConfidence | None = None
) -> list[Strategy]:
    """Return the fitted strategies."""
    settings = json.dumps(
        {
            "config": plan["config"],
            "provenance": {"strategy_sources": config.strategy_sources},
            "model_code": plan["model_code"],
        }
    )
    return [
        _Portable(
            **vars(config.strategy(entry, reading)), settings=settings, entry=entry, reading=reading
        )
        for entry in config.strategies
    ]
