"""Save a fit's draws as netCDF, in the layout that ArviZ opens."""

from importlib.metadata import version
from pathlib import Path

import numpy as np
import xarray

from tomfit.files import replacing
from tomfit.tiger.hierarchy.design import UNIT, Design
from tomfit.tiger.hierarchy.sampling import Posterior
from tomfit.tiger.hierarchy.settings import FitSpec

_SAMPLE = ("chain", "draw")


def write_draws(design: Design, posterior: Posterior, spec: FitSpec, path: Path) -> None:
    variables: dict[str, tuple[tuple[str, ...], np.ndarray]] = {}
    for k, name in enumerate(design.parameters):
        variables |= {
            f"{name}_mean": ((*_SAMPLE, "context"), posterior.means[..., k]),
            f"{name}_spread": (_SAMPLE, posterior.spreads[..., k]),
            f"{name}_partner_correlation": (_SAMPLE, posterior.correlations[..., k]),
            # Nearly all of the file, and far more exact than its Monte Carlo error even so.
            name: ((*_SAMPLE, "unit"), posterior.units[..., k].astype(np.float32)),
        }
    sample = dict(zip(_SAMPLE, map(np.arange, posterior.units.shape), strict=False))
    # Users' names are values, never the names of variables, in which netCDF allows less.
    labels = {
        "context": _texts(design.contexts),
        "unit": np.arange(len(design.units)),
        **{f"unit_{name}": ("unit", _texts(list(design.units[name]))) for name in UNIT},
    }
    about = {**spec, "inference_library": "nutpie", "inference_library_version": version("nutpie")}
    statistics = {name: (_SAMPLE, values) for name, values in posterior.statistics.items()}
    groups = {
        "posterior": xarray.Dataset(variables, sample | labels, about),
        "sample_stats": xarray.Dataset(statistics, sample),
    }
    with replacing(path) as partial:
        xarray.DataTree.from_dict(groups).to_netcdf(partial, engine="h5netcdf")


def _texts(names: list[str]) -> np.ndarray:
    # HDF5 ends a text at its first null.
    return np.array([name.replace("\0", "\ufffd") for name in names], dtype=object)
