"""What a reader must be told beside the Tiger Task's results."""

from collections.abc import Iterator, Mapping

import pandas as pd

from tomfit.errors import listed

FEW_PAIRS = 5
# A model that fits leaves about 5% of shares outside their 95% intervals.
MOST_OUTSIDE = 0.2


def tiger_caveats(tables: Mapping[str, pd.DataFrame], steps: pd.DataFrame) -> list[str]:
    has_fits = not tables["tiger_comparison"].empty
    return [*(_fit_caveats(tables) if has_fits else []), *_design_caveats(steps, has_fits)]


def _fit_caveats(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    diagnostics, comparison = tables["tiger_diagnostics"], tables["tiger_comparison"]
    if len(failed := diagnostics[~diagnostics["converged"]]):
        fits = listed(failed["fit"] + " (" + failed["problems"] + ")", most=3)
        yield (
            f"Do not rely on the numbers of fits that did not converge: {fits}. Raise "
            "hierarchy.draws and hierarchy.warmup, or against divergences hierarchy.target_accept."
        )
    if len(unsure := comparison[comparison["high_pareto_k"] > 0]):
        fits = listed(f"{row.fit} ({row.high_pareto_k})" for row in unsure.itertuples())
        yield f"LOOIC may be too low where choices have a high Pareto k. Their numbers: {fits}."

    preferred = comparison.loc[comparison["is_preferred"], "fit"].item()
    check = tables["tiger_predictive_check"]
    is_inside = check.loc[check["fit"] == preferred, "is_inside"]
    if (~is_inside).mean() > MOST_OUTSIDE:
        yield (
            f"Even {preferred} describes the choices poorly: {(~is_inside).sum()} of "
            f"{len(is_inside)} observed shares lie outside their 95% predictive intervals."
        )
    edges = tables["tiger_thresholds"].query("fit == @preferred and quantity == 'half_width'")
    binned = check[(check["fit"] == preferred) & (check["by"] == "belief")]
    reach = (binned["value"] - 0.5).abs().groupby(binned["context"]).max()
    if len(beyond := edges.loc[edges["lower"] > edges["context"].map(reach), "context"]):
        yield (
            f"The thresholds of {preferred} in {listed(beyond)} lie beyond nearly all beliefs "
            "that were held. They are extrapolated, and lean on the prior."
        )


def _design_caveats(steps: pd.DataFrame, has_fits: bool) -> Iterator[str]:
    units = steps[["context", "pair", "subject"]].drop_duplicates().astype(str)
    pairs = units.groupby("context")["pair"].nunique()
    if len(few := pairs[pairs < FEW_PAIRS]):
        counts = listed(f"{context} ({count})" for context, count in few.items())
        yield (
            f"Some contexts have under {FEW_PAIRS} pairs or lone players: {counts}. "
            "Little can be said about their populations, and one pair gives no t test."
        )
    for kind in steps.columns.intersection(["group", "condition"]):
        if steps.groupby("context", observed=True)[kind].nunique().max() > 1:
            yield (
                "The model-free results and any hierarchical fits compare contexts only. "
                f"They pool the {kind}s within each."
            )
    if len(again := units.loc[units.duplicated(["context", "subject"]), "subject"].unique()):
        yield (
            f"Pairs are treated as independent, though {listed(again)} played in several "
            "within one context. Intervals may be too narrow."
        )
    if units.groupby("subject")["context"].nunique().max() > 1:
        fitted = " The hierarchical fits treat her as a new subject in each." if has_fits else ""
        yield (
            "Some subjects played in several contexts. The t tests allow for that where a subject "
            f"kept her partner.{fitted}"
        )
