"""Short content hashes, which name whatever must be redone when its content changes."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from tomfit.errors import TomfitError

PACKAGE = Path(__file__).parent


def fingerprint(*parts: object) -> str:
    """Hash values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def package_fingerprint() -> str:
    """Hash all of tomfit's source."""
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.jinja")]
    return fingerprint([file_sha256(file) for file in sorted(files)])


def source_files(parts: Iterable[str]) -> list[Path]:
    """Return the code in some folders and files of the package. Each must have some."""
    files: set[Path] = set()
    for part in parts:
        path = PACKAGE / part
        found = [path] if path.is_file() else list(path.rglob("*.py"))
        if not found:
            # Hashing nothing would let stale results pass.
            raise TomfitError(
                f"{path} is declared as code that results depend on, but it is not there.\n"
                "Install tomfit again. If you moved it, correct the list that names it."
            )
        files.update(found)
    return sorted(files)


@cache
def source_fingerprint(*parts: str) -> str:
    """Hash some folders and files of the package, as they were when this process first asked."""
    files = source_files(parts)
    return fingerprint({file.relative_to(PACKAGE).as_posix(): file_sha256(file) for file in files})


def imports_fingerprint(source: str) -> str:
    """Hash all of tomfit that a source imports, at any depth."""
    modules = _with_imports(imports_in(source))
    return fingerprint({module: _source(module) for module in modules})


@cache
def module_fingerprint(module: str) -> str:
    """Hash a module of tomfit, and all of tomfit that it imports."""
    return fingerprint({name: _source(name) for name in _with_imports([module])})


def _with_imports(modules: Iterable[str]) -> set[str]:
    found: set[str] = set()
    pending = set(modules)
    while pending:
        found.add(module := pending.pop())
        pending |= _imports_of(module) - found
    return found


def imports_in(source: str, package: str = "") -> set[str]:
    """Return the modules of tomfit that a source imports, even inside functions.

    >>> sorted(imports_in("import os, tomfit.errors; from . import choice", "tomfit.strategies"))
    ['tomfit.errors', 'tomfit.strategies.choice']
    """
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = resolve_name("." * node.level + (node.module or ""), package)
            members = [f"{base}.{alias.name}" for alias in node.names]
            names |= {member if _source_file(member) else base for member in members}
    return set(filter(_source_file, names))


@cache
def _imports_of(module: str) -> set[str]:
    is_package = (path := _source_file(module)) and path.stem == "__init__"
    return imports_in(_source(module), module if is_package else module.rpartition(".")[0])


@cache
def _source(module: str) -> str:
    path = _source_file(module)
    assert path is not None, f"{module} is not a module of tomfit"
    return path.read_text(encoding="utf-8")


@cache
def _source_file(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != "tomfit":
        return None
    path = PACKAGE.joinpath(*parts)
    # A listing, since macOS would find strategy.py under the name of the class Strategy.
    if path.parent.is_dir() and path.with_suffix(".py") in path.parent.iterdir():
        return path.with_suffix(".py")
    return path / "__init__.py" if (path / "__init__.py").is_file() else None
