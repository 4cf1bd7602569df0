"""The tables of the analysis of Kumar et al. Their intervals hold 95%."""

from tomfit.analyses import group
from tomfit.analyses.group import frequency_schema
from tomfit.tables import schema
from tomfit.tiger.hierarchy.schemas import ESTIMATE, FIT_SCHEMAS, of_fit

TIGER_SCHEMAS = {
    "tiger_pairs": schema("context pair measure", "value", "subjects"),
    "tiger_measures": schema("context measure", ESTIMATE, "pairs"),
    "tiger_contrasts": schema(
        "measure context versus",
        "difference lower upper t degrees_of_freedom p_value",
        "pairs versus_pairs shared_pairs",
    ),
    "tiger_comparison": of_fit(
        "belief form",
        "looic looic_error difference difference_error pair_error p_loo max_pareto_k "
        "pareto_k_limit",
        "model choices high_pareto_k",
        "is_preferred",
    ),
    **FIT_SCHEMAS,
}

LEVEL_SCHEMAS = {
    "tiger_levels": frequency_schema("level"),
    "tiger_level_group_contrasts": group.ANALYSIS.schemas["group_contrasts"],
    "tiger_level_condition_contrasts": group.ANALYSIS.schemas["condition_contrasts"],
}

SCHEMAS = {**TIGER_SCHEMAS, "tiger_warnings": schema("warning"), **LEVEL_SCHEMAS}
