"""Which of tomfit's source a result depends on, found from the objects and their imports."""

import gc
from collections.abc import Iterable, Iterator
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType

from tomfit.errors import TomfitError
from tomfit.fingerprints import code_fingerprint, fingerprint, imports_in, with_imports
from tomfit.pipeline.folder import Plan
from tomfit.strategies.strategy import Strategy

_HOLDERS = (dict, list, tuple, set, frozenset, CellType, MethodType, partial)


def strategy_modules(strategy: Strategy, own_sources: Iterable[str]) -> set[str]:
    """Return the modules that define the parts of a strategy, and all that those import."""
    modules = set(_defining_modules(strategy, {}))
    for source in own_sources:
        if fingerprint(source) == strategy.variant:
            modules |= imports_in(source)
    # The catalogue gives them their arguments. It imports every strategy, so it counts alone.
    return with_imports(modules) | {"tomfit.strategies.catalogue"}


def _defining_modules(part: object, seen: dict[int, object]) -> Iterator[str]:
    if id(part) in seen:
        return
    seen[id(part)] = part
    held: Iterable[object] = []
    if isinstance(part, ModuleType):
        yield part.__name__
    elif isinstance(part, type):
        yield part.__module__
    elif isinstance(part, FunctionType):
        yield part.__globals__.get("__name__", "")
        held = [part.__closure__, part.__defaults__, part.__kwdefaults__]
    elif hasattr(part, "__wrapped__"):  # A kernel, or a cached function.
        held = [part.__wrapped__]
    elif isinstance(part, _HOLDERS) or type(part).__module__.startswith("tomfit."):
        held = [type(part), *gc.get_referents(part)]
    for one in held:
        yield from _defining_modules(one, seen)


def check_is_planned_code(planned: Plan, remedy: str) -> None:
    """Refuse to store, under the plan's keys, what other code than theirs would compute."""
    if code_fingerprint(planned["modules"]) != planned["fingerprint"]:
        raise TomfitError(f"tomfit's model code is not that with which the run began.\n{remedy}")
