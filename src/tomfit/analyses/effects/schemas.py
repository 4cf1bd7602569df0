"""The tables of effects."""

from tomfit.tables import schema

SCHEMAS = {
    "effects": schema(
        "player strategy outcome term level reference",
        "effect lower upper error widening guessing "
        "checked_effect checked_lower checked_upper checked_widening",
        "subjects pairs doubtful question",
        "converged",
        "adjusted_for left_out",
    ),
    "effect_curves": schema(
        "player strategy outcome term level",
        "value mean lower upper checked_mean checked_lower checked_upper",
        "question",
    ),
    "player_estimates": schema(
        "player subject group condition strategy outcome", "mean lower upper guessing", "question"
    ),
    "covariates": schema("subject condition term level", "value"),
}
