"""The files that one hierarchical fit leaves in its folder."""

DRAWS = "draws.nc"
# A row for each choice, in the order of the steps.
POINTWISE = "pointwise_loo.parquet"
