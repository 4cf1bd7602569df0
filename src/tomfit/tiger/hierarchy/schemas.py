"""The tables to which each hierarchical fit adds rows. Their intervals hold 95%."""

import pyarrow as pa

from tomfit.tables import schema

ESTIMATE = "mean lower upper"
_MIXING = "r_hat ess_bulk ess_tail"


def of_fit(text: str, real: str, whole: str = "", flag: str = "") -> pa.Schema:
    return schema(f"fit {text}", real, whole, f"{flag} converged")


FIT_SCHEMAS = {
    "tiger_diagnostics": of_fit(
        "belief form problems",
        f"{_MIXING} subject_r_hat",
        "model chains draws divergences",
    ),
    "tiger_group_parameters": of_fit("parameter statistic context", f"{ESTIMATE} {_MIXING}"),
    "tiger_subject_parameters": of_fit("context pair subject parameter", ESTIMATE),
    "tiger_thresholds": of_fit("context quantity", ESTIMATE, "pairs"),
    "tiger_threshold_contrasts": of_fit(
        "context versus scale", "difference lower upper probability_wider"
    ),
    "tiger_choice_curves": of_fit("context action", "belief probability lower upper"),
    "tiger_predictive_check": of_fit(
        "context by action", "value observed predicted lower upper", "choices", "is_inside"
    ),
}
