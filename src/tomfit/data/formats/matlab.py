"""Open a MATLAB file, of version 7 or earlier."""

from pathlib import Path
from typing import Any

from tomfit.errors import TomfitError


def load_variables(path: Path, name: str, **options: Any) -> dict[str, Any]:
    from scipy.io import loadmat

    try:
        return loadmat(path, **options)
    except Exception as error:  # SciPy raises whatever its parser stumbles into.
        raise TomfitError(
            f"{name}: it cannot be read ({error}).\nSave it again in MATLAB with the option -v7."
        ) from None
