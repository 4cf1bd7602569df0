"""The files that one hierarchical fit leaves in its folder."""

from tomfit.tiger.hierarchy.schemas import FIT_SCHEMAS

DRAWS = "draws.nc"
# A row for each choice, in the order of the steps.
POINTWISE = "pointwise_loo.parquet"
FIT_FILES = (DRAWS, POINTWISE, *(f"{name}.parquet" for name in FIT_SCHEMAS))
