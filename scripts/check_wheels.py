"""Check that the lock file has wheels for each system, on each Python that tomfit admits.

uv run python scripts/check_wheels.py

Nothing is installed.
"""

import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).absolute().parents[1]
SYSTEMS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_28"]
# Snakemake needs it, and it has no wheel. It is plain Python, so building it takes no compiler.
FROM_SOURCE = "connection-pool"


def admitted_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    versions = [*SpecifierSet(project["requires-python"]).filter(f"3.{n}" for n in range(100))]
    prefix = "Programming Language :: Python :: "
    named = [line.removeprefix(prefix) for line in project["classifiers"] if prefix in line]
    if versions != named:
        sys.exit("In pyproject.toml, requires-python and the classifiers name different versions.")
    return versions


def has_wheels(system: str, version: str, scratch: Path) -> bool:
    line = [
        *("uv", "pip", "install", "--quiet", "--dry-run", "--target", scratch / "empty"),
        *("--python-platform", system, "--python-version", version),
        *("--only-binary", ":all:", "--no-binary", FROM_SOURCE),
        *("--requirements", scratch / "pylock.toml"),
    ]
    return subprocess.run(line).returncode == 0


def main(scratch: Path) -> None:
    export = [
        *("uv", "export", "--quiet", "--locked", "--no-dev", "--all-extras", "--no-emit-project"),
        # This form lists the lock's own wheels, so no index is asked.
        *("--output-file", scratch / "pylock.toml"),
    ]
    subprocess.run(export, cwd=ROOT, check=True)
    versions = admitted_versions()
    for system in SYSTEMS:
        for version in versions:
            if not has_wheels(system, version, scratch):
                sys.exit(f"The lock file lacks wheels for Python {version} on {system}.")
        print(f"{system}: wheels for Python {', '.join(versions)}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
