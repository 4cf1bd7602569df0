"""Snakemake's options for submitting jobs to Slurm."""

from contextlib import suppress
from pathlib import Path

from platformdirs import site_config_dir, user_config_dir

from tomfit.errors import TomfitError

_BUNDLED_NAME = "slurm"


def own_profile(name: str) -> Path | None:
    """Find the user's profile where Snakemake would. Only "slurm" needs none."""
    folders = [Path.cwd(), Path(user_config_dir("snakemake")), Path(site_config_dir("snakemake"))]
    for path in (folder / name for folder in folders):
        with suppress(PermissionError):  # The home folder may be closed.
            is_profile = path.is_file() and path.suffix == ".yaml"
            if is_profile or any(path.glob("config*.yaml")) or any(path.glob("profile*.yaml")):
                return path
    if name != _BUNDLED_NAME:
        raise TomfitError(
            f'--profile: there is no profile "{name}" here or in {folders[1]}.\n'
            f"Give {_BUNDLED_NAME}, or a folder that holds a Snakemake profile's config.yaml."
        )
    return None


def profile_options(workflow: Path, own: Path | None, most_jobs: int | None) -> list[str]:
    """Lay the user's profile over tomfit's, and the config over both."""
    profiles = [workflow / "profiles" / _BUNDLED_NAME, *([own] if own else [])]
    options = [part for profile in profiles for part in ("--profile", str(profile))]
    if most_jobs:
        options += ["--jobs", str(most_jobs)]
    return options
