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
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

import numba
import numpy as np
from filelock import FileLock
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_dir

from tomfit.fingerprints import fingerprint, module_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Fusing multiply and add is the only liberty: reordered sums would let a lane's result depend on
# its neighbours, and so on how the work was cut.
_OPTIONS = {"nogil": True, "fastmath": {"contract"}, "error_model": "numpy"}
# For another process to compile a kernel. It may have been suspended.
_PATIENCE_SECONDS = 60


class _KernelCache(NullCache):
    """A file for each kernel, signature, source and processor, named by their hash."""

    def __init__(self, compiled: Any) -> None:
        self._function, self._context = compiled.py_func, compiled.targetctx
        self._load_or_compile = compiled.compile

    def compile_in_turn(self, signature: object) -> object:
        """Let one of the jobs that lack a kernel compile it, and the others wait and load it."""
        # Numba's lock comes first, or two threads could each hold what the other waits for.
        with global_compiler_lock, ExitStack() as stack:
            path = self._path(signature, self._context)
            with suppress(OSError):  # Without the lock, or the patience, each compiles its own.
                if not path.exists():
                    lock = FileLock(f"{path}.lock", _PATIENCE_SECONDS, fallback_to_soft=False)
                    stack.enter_context(lock)
            return self._load_or_compile(signature)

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
        compiled._cache = _KernelCache(compiled)
        compiled.compile = compiled._cache.compile_in_turn
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it, so that their loops can vectorise."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))
