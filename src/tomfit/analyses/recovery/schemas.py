"""The tables of recovery."""

from collections.abc import Sequence

import pyarrow as pa

from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.tables import schema, with_interval

SWITCHING_RECOVERY = "switching_recovery"

_CONFUSION = schema(
    "design generator fitted",
    f"{with_interval('fitted_given_true')} {with_interval('true_given_fitted')}",
    "count",
)
_DESIGNS = schema(
    "design study opponent parameters evidence opponent_confidence payoff_scale",
    f"noise {with_interval('accuracy')} stated_probability family_accuracy largest_error",
    "rounds blocks players",
)

SCHEMAS = {
    "designs": pa.unify_schemas([_DESIGNS, schema(real=with_interval("fitted_accuracy"))]),
    "confusion": _CONFUSION,
    "family_confusion": _CONFUSION,
    "false_credit": schema("design generator", with_interval("share"), "credited players"),
    "challenger_credit": schema(
        "design generator",
        f"{with_interval('share')} {with_interval('checked_share')}",
        "credited checked_credited players",
    ),
    "calibration": schema("design", f"bin_lower stated {with_interval('observed')}", "players"),
    "parameter_recovery": schema(
        "design generator parameter", "mean_true mean_estimate rmse correlation coverage", "players"
    ),
    "group_recovery": schema(
        "design strategy", "bias mean_absolute_error coverage leader_found", "subjects studies"
    ),
    "recovered_frequencies": schema("design generator fitted", "frequency", "subjects"),
    SWITCHING_RECOVERY: schema(
        "design generator truth taken_for",
        f"{with_interval('found')} found_strategy found_parameters found_either accuracy "
        "stated_probability ordinary_accuracy taken_for_share never_used false_credit",
        "players",
    ),
}


def table_names(designs: Sequence[Design]) -> list[str]:
    """Return those that are published."""
    has_switchers = any(design.switchers for design in designs)
    return [name for name in SCHEMAS if has_switchers or name != SWITCHING_RECOVERY]
