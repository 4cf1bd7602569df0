"""The tables of group inference."""

import pyarrow as pa

from tomfit.tables import schema


def frequency_schema(of: str) -> pa.Schema:
    return schema(
        f"player group condition method {of}",
        "frequency lower upper exceedance protected_exceedance omnibus_risk log_bayes_factor "
        "frequency_error exceedance_error risk_error",
        "subjects",
        "converged",
    )


_PARTNERS = schema(real="widening", whole="pairs")

SCHEMAS = {
    "prevalence": pa.unify_schemas([frequency_schema("strategy"), _PARTNERS]),
    "family_prevalence": pa.unify_schemas([frequency_schema("family"), _PARTNERS]),
    "frequencies": frequency_schema("strategy"),
    "families": frequency_schema("family"),
    "assignments": schema(
        "player subject group condition strategy", "probability variational_probability"
    ),
    "group_contrasts": schema(
        "player condition method", "probability_same error", "subjects", "converged", "groups"
    ),
    "condition_contrasts": schema(
        "player group method",
        "frequency_same lower upper exceedance protected_exceedance error",
        "subjects",
        "converged",
        "conditions left_out",
    ),
    "persistence": schema(
        "player group",
        "persistence lower upper error widening",
        "subjects pairs",
        "converged",
        "conditions left_out",
    ),
    "sensitivity": schema(
        "player group condition evidence prior strategy family",
        "strategy_frequency family_frequency error",
        flag="same_strategy same_family converged",
    ),
    "near_ties": schema("player group condition strategy rival", "share margin", "subjects"),
    "absolute_fit": schema(
        "player subject group condition strategy runner_up verdict",
        "gain_over_chance probability_a_move chance_a_move margin",
    ),
}
