"""Draw from the posterior with nutpie's NUTS."""

import importlib
import os
import warnings
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from types import ModuleType
from unittest.mock import patch

import numpy as np

from tomfit.arrays import Floats
from tomfit.tiger.hierarchy.density import log_density, parameters_at
from tomfit.tiger.hierarchy.guide import guided
from tomfit.tiger.hierarchy.model import Model

# nutpie's statistics of each draw, and ArviZ's names for them.
_STATISTICS = {
    "diverging": "diverging",
    "energy": "energy",
    "logp": "lp",
    "n_steps": "n_steps",
    "step_size": "step_size",
}


@dataclass(frozen=True)
class Posterior:
    """Every array starts with [chain, draw], and those of parameters end with [parameter]."""

    # By context.
    means: Floats
    spreads: Floats
    correlations: Floats
    # By unit.
    units: Floats
    statistics: dict[str, np.ndarray]


def sample(
    model: Model, *, chains: int, draws: int, warmup: int, target_accept: float, seed: int
) -> Posterior:
    """Run the chains one after another: fits, not chains, are what runs side by side."""
    nutpie = _import_nutpie()
    population, mode = guided(model)
    cells = model.cells

    def scattered(chain_seed: int) -> Floats:
        # Chains that start apart let R-hat show a failure to mix.
        return mode + np.random.default_rng(chain_seed).uniform(-1, 1, len(mode))

    compiled = importlib.import_module("nutpie.compiled_pyfunc").from_pyfunc(
        len(mode),
        lambda: lambda position: log_density(position, population, cells),
        lambda *_: lambda position: {"position": position.copy()},
        [np.dtype(np.float64)],
        [mode.shape],
        ["position"],
        make_initial_point_fn=scattered,
    )
    trace = nutpie.sample(
        compiled,
        chains=chains,
        draws=draws,
        tune=warmup,
        target_accept=target_accept,
        seed=seed,
        cores=1,
        save_warmup=False,
        progress_bar=False,
    )
    positions = np.ascontiguousarray(trace.posterior["position"]).reshape(chains * draws, -1)
    group, units = (
        np.reshape(part, (chains, draws, *part[0].shape))
        for part in zip(
            *(parameters_at(position, population) for position in positions), strict=True
        )
    )
    statistics = {ours: np.asarray(trace.sample_stats[its]) for its, ours in _STATISTICS.items()}
    return Posterior(group[:, :, :-2], group[:, :, -2], group[:, :, -1], units, statistics)


def _import_nutpie() -> ModuleType:
    # On Python 3.11 it imports ArviZ 0.23, which announces its successor and notes in the user's
    # cache that it has. That fails where the cache is read-only, or when two jobs do it at once.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\s*ArviZ is undergoing", FutureWarning)
        try:
            return importlib.import_module("nutpie")
        except OSError:
            with TemporaryDirectory() as cache, patch.dict(os.environ, XDG_CACHE_HOME=cache):
                return importlib.import_module("nutpie")
