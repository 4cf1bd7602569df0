"""Numba's options and cache, in one place."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from platformdirs import user_cache_dir

from tomfit.fingerprints import fingerprint, source_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Fusing multiply and add is the only liberty: reordered sums would let a lane's result depend on
# its neighbours, and so on how the work was cut.
_OPTIONS = {"nogil": True, "fastmath": {"contract"}, "error_model": "numpy"}


@cache
def _cache_folder() -> str:
    # Numba misses a change in a helper from another file, so the folder is keyed on the sources.
    key = fingerprint(
        source_fingerprint("compiled.py", "strategies", "play", "inference"),
        numba.__version__,
        binding.get_host_cpu_features().flatten(),
    )
    return str(Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("tomfit"), key))


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep the machine code for later processes."""
    # The setting is global and read at decoration; the user's own Numba code keeps hers.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _cache_folder()
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder can be written: compile in every process instead.
        return cast(Function, numba.njit(**_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it, so that their loops can vectorise."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))
