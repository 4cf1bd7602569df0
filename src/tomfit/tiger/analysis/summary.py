"""The Tiger Task's results as sentences and short tables, for the report's sections."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

MEASURES = {
    "hints": "hints taken before an opening",
    "prediction_accuracy": "prediction accuracy",
    "identical_actions": "identical actions",
}
FAILED = "NOT CONVERGED"
# With more contexts than this, the sentences would drown in their contrasts.
_MOST_CONTRASTS = 3


def fit_label(row: Any) -> str:
    """Name the fit of a table's row, so that a failed one never appears without its flag."""
    return row.fit if row.converged else f"{row.fit} ({FAILED})"


def preferred(tables: Mapping[str, pd.DataFrame], name: str) -> pd.DataFrame:
    """Return the preferred fit's rows of a table."""
    comparison = tables["tiger_comparison"]
    return tables[name][tables[name]["fit"].isin(comparison["fit"][comparison["is_preferred"]])]


def best_of_each_belief(comparison: pd.DataFrame) -> list[str]:
    """Name the preferred fit, and the fit with the lowest LOOIC for each other belief."""
    ranked = comparison.sort_values(["is_preferred", "looic"], ascending=[False, True])
    return ranked.drop_duplicates("belief")["fit"].tolist()


def _number(value: float, form: str) -> str:
    return "" if pd.isna(value) else format(value, form)


def _interval(value: float, row: Any, form: str = ".3f", lead: str = "") -> str:
    ends = "" if pd.isna(row.lower) else f" ({lead}{row.lower:{form}} to {row.upper:{form}})"
    return f"{value:{form}}{ends}"


def _p_value(value: float) -> str:
    return "no test" if pd.isna(value) else "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def no_check_of_adequacy(tables: Mapping[str, pd.DataFrame]) -> str:
    check = "The check of adequacy against challengers does not apply to the Tiger Task."
    if len(tables["tiger_comparison"]):
        return (
            f"{check} Instead, the figure sets the choices beside the preferred fit's predictions."
        )
    return f"{check} Switch `hierarchy` on to set the choices beside a model's predictions."


def model_free_sentences(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    contrasts = tables["tiger_contrasts"]
    for measure, rows in tables["tiger_measures"].groupby("measure", sort=False):
        means = ", ".join(f"{row.mean:.2f} in {row.context}" for row in rows.itertuples())
        tests = contrasts[contrasts["measure"] == measure]
        differences = "".join(
            f"; {'difference' if len(tests) == 1 else f'{row.context} minus {row.versus}'} "
            f"{_interval(row.difference, row, '.2f', '95%: ')}, {_p_value(row.p_value)}"
            for row in tests.itertuples()
            if len(tests) <= _MOST_CONTRASTS
        )
        yield f"{MEASURES[measure].capitalize()}: {means}{differences}."


def comparison_sentences(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    fits = list(tables["tiger_comparison"].sort_values("looic", kind="stable").itertuples())
    best = fits[0]
    if len(fits) == 1:
        yield f"The only fit, {fit_label(best)}, has a LOOIC of {best.looic:.1f}."
        return
    rival = next((fit for fit in fits if fit.belief != best.belief), fits[1])
    which = "The best with another belief" if rival.belief != best.belief else "The next"
    yield (
        f"The lowest LOOIC is that of {fit_label(best)}: {best.looic:.1f}. {which}, "
        f"{fit_label(rival)}, is {rival.difference:.1f} higher (SE {rival.difference_error:.1f})."
    )
    if not best.is_preferred:
        chosen = next(fit for fit in fits if fit.is_preferred)
        reason = "simpler" if chosen.converged == best.converged else "converged"
        yield (
            f"The {reason} {fit_label(chosen)} predicts about as well, and is preferred: "
            f"{chosen.difference:.1f} higher (SE {chosen.difference_error:.1f})."
        )


def threshold_sentences(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    widths = list(
        preferred(tables, "tiger_thresholds").query("quantity == 'half_width'").itertuples()
    )
    means = ", ".join(f"{row.mean:.3f} in {row.context}" for row in widths)
    yield f"Half-width of the listening region under {fit_label(widths[0])}: {means}."
    contrasts = preferred(tables, "tiger_threshold_contrasts").groupby(
        ["context", "versus"], sort=False
    )
    for (context, versus), rows in contrasts if len(contrasts) <= _MOST_CONTRASTS else []:
        belief, logit = rows.sort_values("scale").itertuples()
        verdict = (
            f"It is {'wider' if belief.lower > 0 else 'narrower'} in {context} than in {versus}"
            if belief.lower > 0 or belief.upper < 0
            else f"It does not clearly differ between {context} and {versus}"
        )
        yield (
            f"{verdict}{'' if belief.converged else f' ({FAILED})'}: the difference is "
            f"{_interval(belief.difference, belief, lead='95%: ')} in belief, and "
            f"{_interval(logit.difference, logit, '.2f')} in logits."
        )


def contrast_rows(contrasts: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "measure": MEASURES[row.measure],
            "contrast": f"{row.context} minus {row.versus}",
            "pairs": f"{row.pairs} and {row.versus_pairs}"
            + (f", {row.shared_pairs} in both" if row.shared_pairs else ""),
            "difference (95%)": _interval(row.difference, row),
            "t": _number(row.t, ".2f"),
            "df": _number(row.degrees_of_freedom, ".1f"),
            "test": _p_value(row.p_value),
        }
        for row in contrasts.itertuples()
    )


def comparison_rows(comparison: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "fit": fit_label(row) + (", preferred" if row.is_preferred else ""),
            "LOOIC (SE)": f"{row.looic:.1f} ({row.looic_error:.1f})",
            "above the lowest (SE)": f"{row.difference:.1f} ({row.difference_error:.1f})",
            "SE by pair": _number(row.pair_error, ".1f"),
            "effective parameters": f"{row.p_loo:.1f}",
            "largest Pareto k": _number(row.max_pareto_k, ".2f"),
            "choices with high k": row.high_pareto_k,
        }
        for row in comparison.itertuples()
    )


def threshold_contrast_rows(contrasts: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "fit": fit_label(row),
            "contrast": f"{row.context} minus {row.versus}",
            "units": row.scale,
            "difference in half-width (95%)": _interval(row.difference, row),
            "P(difference > 0)": f"{row.probability_wider:.3f}",
        }
        for row in contrasts.itertuples()
    )


def parameter_rows(group: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "fit": fit_label(row),
            "parameter": row.parameter.replace("_", " "),
            "of": row.context if row.statistic == "mean" else row.statistic.replace("_", " "),
            "estimate (95%)": _interval(row.mean, row),
        }
        for row in group.itertuples()
    )


def diagnostic_rows(diagnostics: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "fit": fit_label(row),
            "R-hat": f"{row.r_hat:.3f}",
            "bulk ESS": f"{row.ess_bulk:.0f}",
            "tail ESS": f"{row.ess_tail:.0f}",
            "subjects' R-hat": f"{row.subject_r_hat:.3f}",
            "divergences": row.divergences,
            "problems": row.problems or "none",
        }
        for row in diagnostics.itertuples()
    )
