"""The paper's analysis in the few sentences that open the report and end the terminal."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.tables import Tables
from tomfit.tiger.analysis.comparison import is_close_to_best
from tomfit.tiger.analysis.summary import fit_label, preferred

_BELIEFS = {
    "beta": "counting growls",
    "bayes": "weighing growls",
    "social": "weighing growls and creaks",
}
_MOST_CONTRASTS = 2


def short_answer(findings: Findings) -> Iterator[str]:
    tables = findings.tables
    comparison = tables["tiger_comparison"]
    if comparison.empty:
        yield from _hints(tables["tiger_measures"])
    else:
        (fit,) = comparison[comparison["is_preferred"]].itertuples()
        which = "The only fitted" if comparison["belief"].nunique() == 1 else "The preferred"
        rivals = comparison[is_close_to_best(comparison) & (comparison["belief"] != fit.belief)]
        tie = f", but {fit_label(rivals.iloc[0])} predicts about as well" if len(rivals) else ""
        yield f"{which} model of belief is {_BELIEFS[fit.belief]}, as in {fit_label(fit)}{tie}."
        yield from _thresholds(tables)
        if not fit.converged:
            yield "That fit did not converge, so do not rely on it."
        elif not comparison["converged"].all():
            yield "Some other fits did not converge."


def _hints(measures: pd.DataFrame) -> Iterator[str]:
    ranked = measures[measures["measure"] == "hints"].sort_values("mean", kind="stable")
    means = [f"{row.mean:.1f} in {row.context}" for row in ranked.itertuples()]
    if means:
        span = f"is {means[0]}" if len(means) == 1 else f"runs from {means[0]} to {means[-1]}"
        yield f"The mean number of hints taken before opening a door {span} play."


def _thresholds(tables: Tables) -> Iterator[str]:
    rows = preferred(tables, "tiger_threshold_contrasts").query("scale == 'belief'")
    clear = rows[(rows["lower"] > 0) | (rows["upper"] < 0)]
    if len(rows) and clear.empty:
        yield "Under it, how sure players wanted to be does not clearly differ between contexts."
    elif len(clear) > _MOST_CONTRASTS:
        yield (
            f"Under it, how sure players wanted to be differs in {len(clear):,} of {len(rows):,} "
            "pairs of contexts."
        )
    elif len(clear):
        orders = (
            f"in {row.context} than in {row.versus}"
            if row.lower > 0
            else f"in {row.versus} than in {row.context}"
            for row in clear.itertuples()
        )
        yield f"Under it, players wanted to be surer before opening {', and '.join(orders)} play."
