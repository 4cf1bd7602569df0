"""The schemas of the Parquet tables."""

import pyarrow as pa

from tomfit.tiger.analysis.schemas import TIGER_SCHEMAS


def _schema(
    text: str = "", real: str = "", whole: str = "", flag: str = "", texts: str = ""
) -> pa.Schema:
    kinds = [
        *((text, pa.string()), (texts, pa.list_(pa.string()))),
        *((real, pa.float64()), (whole, pa.int64()), (flag, pa.bool_())),
    ]
    return pa.schema([(name, kind) for names, kind in kinds for name in names.split()])


def _frequencies(of: str) -> pa.Schema:
    return _schema(
        f"player group condition method {of}",
        "frequency lower upper exceedance protected_exceedance omnibus_risk log_bayes_factor "
        "frequency_error exceedance_error risk_error",
        "subjects",
        "converged",
    )


def _share(name: str) -> str:
    return f"{name} {name}_lower {name}_upper"


_CONFUSION = _schema(
    "design generator fitted",
    f"{_share('fitted_given_true')} {_share('true_given_fitted')}",
    "count",
)

SCHEMAS = {
    "evidence": _schema(
        "player subject group condition strategy payoff_scale family",
        "log_evidence error max_log_likelihood bic aic chance_log_likelihood",
        "free_parameters rounds",
    ),
    "parameters": _schema(
        "player subject group condition strategy payoff_scale parameter", "mean lower upper"
    ),
    "frequencies": _frequencies("strategy"),
    "families": _frequencies("family"),
    "assignments": _schema(
        "player subject group condition strategy", "probability variational_probability"
    ),
    "group_contrasts": _schema(
        "player condition method", "probability_same error", "subjects", "converged", "groups"
    ),
    "condition_contrasts": _schema(
        "player group method",
        "frequency_same lower upper exceedance protected_exceedance error",
        "subjects",
        "converged",
        "conditions left_out",
    ),
    "sensitivity": _schema(
        "player group condition evidence prior strategy family",
        "strategy_frequency family_frequency error",
        flag="same_strategy same_family converged",
    ),
    "near_ties": _schema("player group condition strategy rival", "share margin", "subjects"),
    "absolute_fit": _schema(
        "player subject group condition strategy runner_up verdict",
        "gain_over_chance probability_a_move chance_a_move margin",
    ),
    "designs": _schema(
        "design study opponent parameters evidence opponent_confidence payoff_scale",
        f"noise {_share('accuracy')} stated_probability family_accuracy largest_error",
        "rounds blocks players",
    ),
    "confusion": _CONFUSION,
    "family_confusion": _CONFUSION,
    "false_credit": _schema("design generator", _share("share"), "credited players"),
    "calibration": _schema("design", f"bin_lower stated {_share('observed')}", "players"),
    "parameter_recovery": _schema(
        "design generator parameter", "mean_true mean_estimate rmse correlation coverage", "players"
    ),
    "group_recovery": _schema(
        "design strategy", "bias mean_absolute_error coverage leader_found", "subjects studies"
    ),
    "recovered_frequencies": _schema("design generator fitted", "frequency", "subjects"),
    "power": _schema(
        "question design opponent assuming",
        f"{_share('power')} {_share('false_alarm')}",
        "rounds subjects studies",
        "reaches_target is_smallest",
    ),
}


SCHEMAS |= TIGER_SCHEMAS | {
    "tiger_warnings": _schema("warning"),
    "tiger_levels": _frequencies("level"),
    "tiger_level_group_contrasts": SCHEMAS["group_contrasts"],
    "tiger_level_condition_contrasts": SCHEMAS["condition_contrasts"],
}
