"""The tables of each player's fits."""

from tomfit.tables import schema

SCHEMAS = {
    "evidence": schema(
        "player subject group condition strategy payoff_scale family",
        "log_evidence error max_log_likelihood bic aic chance_log_likelihood",
        "free_parameters rounds",
    ),
    "parameters": schema(
        "player subject group condition strategy payoff_scale parameter", "mean lower upper"
    ),
}
