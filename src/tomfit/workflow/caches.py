"""Keep the caches with the results where the user's own cache folder cannot be written."""

import os
from pathlib import Path
from tempfile import TemporaryFile

from platformdirs import user_cache_path

from tomfit.workflow.folder.layout import WORK

_CACHE = WORK / "cache"


def cache_variables(out: Path) -> dict[str, str]:
    """Return what the processes of a run must be told."""
    if all(_can_write_to(user_cache_path(name)) for name in ("snakemake", "tomfit")):
        return {}
    cache = out.resolve() / _CACHE
    return {
        "XDG_CACHE_HOME": str(cache),
        "MPLCONFIGDIR": os.environ.get("MPLCONFIGDIR") or str(cache / "matplotlib"),
    }


def _can_write_to(folder: Path) -> bool:
    # Only writing shows a full quota.
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=folder) as probe:
            probe.write(b"probe")
    except OSError:
        return False
    return True
