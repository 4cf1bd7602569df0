"""The functions for notebooks. They start neither Snakemake nor a cluster."""

from tomfit.api.challenging import adequacy
from tomfit.api.checking import check_strategy
from tomfit.api.fitting import fit, fit_parameters
from tomfit.api.following import switching
from tomfit.api.loading import load
from tomfit.api.playing import predict, simulate
from tomfit.api.reading import read_trials
from tomfit.api.regressing import effects
from tomfit.api.selecting import bms, contrast

__all__ = [
    "adequacy",
    "bms",
    "check_strategy",
    "contrast",
    "effects",
    "fit",
    "fit_parameters",
    "load",
    "predict",
    "read_trials",
    "simulate",
    "switching",
]
