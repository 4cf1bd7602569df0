"""The functions for notebooks. They start neither Snakemake nor a cluster."""

from tomfit.api.fitting import fit, fit_parameters
from tomfit.api.playing import predict, simulate
from tomfit.api.selecting import bms

__all__ = ["bms", "fit", "fit_parameters", "predict", "simulate"]
