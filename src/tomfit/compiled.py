"""Numba's options and cache, in one place.

The cache uses Numba's internals, so pyproject.toml caps Numba at the newest release tested. The
public `cache=True` cannot be made safe. A folder named by a hash of the sources would mend its
blindness to a changed helper in another file. But it numbers its files through an index that it
does not lock, so two processes that compile different signatures at once can each load the
other's machine code. It also raises on a damaged file or a full disk, and falls back on writing
into the installation. To raise the cap, run tests/test_compiled.py with the new release.
"""

import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_dir

from tomfit.fingerprints import fingerprint, module_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Fusing multiply and add is the only liberty: reordered sums would let a lane's result depend on
# its neighbours, and so on how the work was cut.
_OPTIONS = {"nogil": True, "fastmath": {"contract"}, "error_model": "numpy"}


class _KernelCache(NullCache):
    """A file for each kernel, signature, source and processor, named by their hash."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: object, context: Any) -> CompileResult | None:
        context.refresh()
        try:
            stored = pickle.loads(self._path(signature, context).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            # The commands listen for this, to say why they are slow.
            logging.getLogger(__name__).debug("Compiling %s", self._function.__qualname__)
            return None
        return CompileResult._rebuild(context, *stored)

    def save_overload(self, signature: object, result: CompileResult) -> None:
        if result.library.has_dynamic_globals:  # These are addresses in this process.
            return
        path = self._path(signature, result.target_context)
        partial = path.with_suffix(f".{uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(serialize.dumps(result._reduce()))
            partial.replace(path)
        except OSError:  # A read-only or full disk only means compiling in every process.
            with suppress(OSError):
                partial.unlink()

    def _path(self, signature: object, context: Any) -> Path:
        module, name = self._function.__module__, self._function.__qualname__
        key = fingerprint(
            (module, name, repr(signature), module_fingerprint(module)),
            (sys.version, numba.__version__, np.__version__),
            context.codegen().magic_tuple(),  # The system, the processor and its features.
        )
        folder = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("tomfit")
        return Path(folder, "kernels", f"{name}-{key}")


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep the machine code for later processes."""
    compiled = numba.njit(**_OPTIONS)(function)
    # Only tomfit's source is hashed, and it does not say what a closure holds.
    if function.__module__.startswith("tomfit.") and not function.__closure__:
        compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it, so that their loops can vectorise."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))
