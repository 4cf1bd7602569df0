"""The files that one hierarchical fit leaves in its folder."""

DRAWS = "draws.nc"
# A row for each choice, in the order of the steps.
POINTWISE = "pointwise_loo.parquet"
# The fit's own rows of these tables, each in a Parquet file of the table's name.
TABLES = (
    "tiger_diagnostics",
    "tiger_group_parameters",
    "tiger_subject_parameters",
    "tiger_thresholds",
    "tiger_threshold_contrasts",
    "tiger_choice_curves",
    "tiger_predictive_check",
)
FIT_FILES = (DRAWS, POINTWISE, *(f"{name}.parquet" for name in TABLES))
