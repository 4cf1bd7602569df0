"""The schemas of the Tiger Task's tables. Their intervals hold 95%."""

from collections.abc import Iterable, Mapping

import pandas as pd
import pyarrow as pa


def _schema(text: str = "", real: str = "", whole: str = "", flag: str = "") -> pa.Schema:
    kinds = [(text, pa.string()), (real, pa.float64()), (whole, pa.int64()), (flag, pa.bool_())]
    return pa.schema([(name, kind) for names, kind in kinds for name in names.split()])


def _of_fit(text: str, real: str, whole: str = "", flag: str = "") -> pa.Schema:
    return _schema(f"fit {text}", real, whole, f"{flag} converged")


_ESTIMATE = "mean lower upper"
_MIXING = "r_hat ess_bulk ess_tail"

TIGER_SCHEMAS = {
    "tiger_pairs": _schema("context pair measure", "value", "subjects"),
    "tiger_measures": _schema("context measure", _ESTIMATE, "pairs"),
    "tiger_contrasts": _schema(
        "measure context versus",
        "difference lower upper t degrees_of_freedom p_value",
        "pairs versus_pairs shared_pairs",
    ),
    "tiger_comparison": _of_fit(
        "belief form",
        "looic looic_error difference difference_error pair_error p_loo max_pareto_k "
        "pareto_k_limit",
        "model choices high_pareto_k",
        "is_preferred",
    ),
    "tiger_diagnostics": _of_fit(
        "belief form problems",
        f"{_MIXING} subject_r_hat",
        "model chains draws divergences",
    ),
    "tiger_group_parameters": _of_fit("parameter statistic context", f"{_ESTIMATE} {_MIXING}"),
    "tiger_subject_parameters": _of_fit("context pair subject parameter", _ESTIMATE),
    "tiger_thresholds": _of_fit("context quantity", _ESTIMATE, "pairs"),
    "tiger_threshold_contrasts": _of_fit(
        "context versus scale", "difference lower upper probability_wider"
    ),
    "tiger_choice_curves": _of_fit("context action", "belief probability lower upper"),
    "tiger_predictive_check": _of_fit(
        "context by action", "value observed predicted lower upper", "choices", "is_inside"
    ),
}


def tidy(name: str, rows: pd.DataFrame | Iterable[Mapping[str, object]]) -> pd.DataFrame:
    """Give rows the columns and types of a table, even if there are none."""
    schema = TIGER_SCHEMAS[name]
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    if table.empty:
        return schema.empty_table().to_pandas()
    columns = [pa.array(table[field.name]).cast(field.type) for field in schema]
    return pa.table(columns, schema=schema).to_pandas()
