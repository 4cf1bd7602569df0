"""Slurm and Dask. Nothing here changes a result."""
