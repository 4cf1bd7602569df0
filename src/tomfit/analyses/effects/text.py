"""What is said of the effects: in their section, in warnings and in the methods."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.analyses.group import convergence_caveats, partner_sentences
from tomfit.errors import listed
from tomfit.inference.effects import family, parameters

# Starts the names of the columns that were fitted with the challengers.
CHECKED = "checked_"


def is_in_doubt(findings: Findings, player: str) -> bool:
    verdicts = findings.verdicts.items()
    return any(verdict.word != "adequate" for key, verdict in verdicts if key[0] == player)


def paragraph(findings: Findings, rows: pd.DataFrame, curves: pd.DataFrame) -> str:
    """State in full the effects of one question on one side."""
    first = rows.iloc[0]
    is_doubted = is_in_doubt(findings, first["player"])
    who = f"Among {first['subjects']:,} {first['player']}s"
    if first["player"] == "opponent":
        who += ", each with the values of the subject whom she faced"
    state = _of_mind if pd.isna(first["strategy"]) else _of_parameters
    widest = rows.assign(widening=np.fmax(rows["widening"], rows["checked_widening"]))
    partners = partner_sentences(widest, are_widened=True)
    return " ".join([*state(rows, curves, who, is_doubted), *partners])


def _of_mind(rows: pd.DataFrame, curves: pd.DataFrame, who: str, is_doubted: bool) -> Iterator[str]:
    for position, (_, row) in enumerate(rows.iterrows()):
        is_checked = pd.notna(row["checked_effect"])
        # Where the fitted strategies are in doubt, so is all that rests on them alone.
        lead = CHECKED if is_checked and is_doubted else ""
        finding = _finding(row, curves, lead)
        premise = f"{who}, once the challengers are allowed for" if lead else who
        yield f"{premise}, {finding}." if position == 0 else f"{finding[0].upper()}{finding[1:]}."
        if lead:
            yield f"Without the challengers it would be put at {_estimate(row, '')}."
        elif is_checked:
            yield f"With the challengers it is {_estimate(row, CHECKED)}."


def _of_parameters(
    rows: pd.DataFrame, curves: pd.DataFrame, who: str, is_doubted: bool
) -> Iterator[str]:
    first = rows.iloc[0]
    for position, (_, row) in enumerate(rows.iterrows()):
        premise = f"Under {row['strategy']}" if position else f"{who}, under {row['strategy']}"
        yield f"{premise}, {_finding(row, curves, '')}."
    yield (
        f"This assumes that they used {first['strategy']}, apart from an estimated "
        f"{first['guessing']:.0%} whom it explains no better than chance, and who do not count."
    )
    if first["doubtful"]:
        yield (
            f"It is doubtful for {first['doubtful']:,.0f} of the {first['subjects']:,}, for whom "
            "another strategy is better by a Bayes factor over 3."
        )
    if is_doubted:
        yield "The fitted strategies were not found adequate, so these parameters may mean little."


def _finding(row: pd.Series, curves: pd.DataFrame, prefix: str) -> str:
    """State one effect, with its size."""
    is_of_mind = pd.isna(row["strategy"])
    claim = claim_of(
        row, curves, prefix, "the use of theory of mind" if is_of_mind else row["outcome"]
    )
    scale, size = " in log-odds" if is_of_mind else "", _estimate(row, prefix)
    if pd.isna(row["level"]):
        return f"{claim}: the slope{scale} is {size} for each unit of {row['term']}"
    return f"{claim}, a difference{scale} of {size}"


def direction_of(row: pd.Series, prefix: str) -> int:
    return int(row[f"{prefix}lower"] > 0) - int(row[f"{prefix}upper"] < 0)


def claim_of(
    row: pd.Series, curves: pd.DataFrame, prefix: str, outcome: str, with_means: bool = True
) -> str:
    """Say which way one effect goes, with the curve's values at its two ends."""
    is_of_mind, term, direction = pd.isna(row["strategy"]), row["term"], direction_of(row, prefix)
    adjusted = f", adjusted for {listed(row['adjusted_for'])}" if len(row["adjusted_for"]) else ""
    curve = curves[(curves["outcome"] == row["outcome"]) & (curves["term"] == term)]

    def mean(points: pd.DataFrame) -> str:
        value = points[f"{prefix}mean"].item()
        return f"{value:.0%}" if is_of_mind else f"{value:.{_decimals(curve, prefix)}f}"

    if pd.isna(row["level"]):
        if not direction:
            return f"{outcome} shows no clear change with {term}{adjusted}"
        first, last = (f"{mean(end)} at {end['value'].item():g}" for end in (curve[:1], curve[-1:]))
        change = "rises" if direction > 0 else "falls"
        return f"{outcome} {change} with {term}{adjusted}, from {first} to {last}"
    level, reference = (mean(curve[curve["level"] == row[key]]) for key in ("level", "reference"))
    comparison = {1: "higher", -1: "lower", 0: "not clearly higher or lower"}[direction]
    means = f": {level} against {reference}" if with_means else ""
    return (
        f"{outcome} is {comparison} for {term} {row['level']} than for {row['reference']}"
        f"{adjusted}{means}"
    )


def _decimals(intervals: pd.DataFrame | pd.Series, prefix: str) -> int:
    """Return enough for two digits of the narrowest interval's width."""
    width = np.min(intervals[f"{prefix}upper"] - intervals[f"{prefix}lower"])
    return min(max(1 - math.floor(math.log10(max(width, 1e-300))), 0), 12)


def _numbers(row: pd.Series, prefix: str) -> list[str]:
    decimals = _decimals(row, prefix)
    return [f"{row[prefix + name]:.{decimals}f}" for name in ("effect", "lower", "upper")]


def _estimate(row: pd.Series, prefix: str) -> str:
    return "{} (90% interval {} to {})".format(*_numbers(row, prefix))


def effect_rows(effects: pd.DataFrame) -> pd.DataFrame:
    def described(row: pd.Series) -> dict[str, str]:
        of_level = f"{row['term']}: {row['level']} less {row['reference']}"
        cells = {
            "outcome": "theory of mind, log-odds" if pd.isna(row["strategy"]) else row["outcome"],
            "term": f"{row['term']}: one unit" if pd.isna(row["level"]) else of_level,
            "effect (90%)": "{} ({} to {})".format(*_numbers(row, "")),
        }
        if pd.notna(row["checked_effect"]):
            cells["with the challengers"] = "{} ({} to {})".format(*_numbers(row, CHECKED))
        return cells

    return pd.DataFrame(described(row) for _, row in effects.iterrows())


def effect_caveats(effects: pd.DataFrame) -> list[str]:
    incomplete = effects[effects["left_out"].map(len) > 0]
    notes = (_left_out(row) for _, row in incomplete.iterrows())
    return [*dict.fromkeys(notes), *convergence_caveats({"effects": effects})]


def _left_out(row: pd.Series) -> str:
    return (
        f"The effects of {listed(sorted([row['term'], *row['adjusted_for']]))} leave out each "
        f"{row['player']} where she lacks a value, or made no move: {listed(row['left_out'], 50)}."
    )


def methods(findings: Findings) -> Iterator[str]:
    effects = findings.tables["effects"]
    if effects["strategy"].isna().any():
        yield (
            "The log-odds of using theory of mind were linear in the terms, with each player's "
            "strategy summed out. A strategy with a temperature had a variant for each quarter of "
            "its prior. The variants' shares, with theory of mind and without it, had a learned "
            "prior count and were separate for each stratum. The "
            f"coefficients had normal priors with an SD of {family.COEFFICIENT_SCALE:g}."
        )
    if effects["strategy"].notna().any():
        yield (
            "Effects on parameters came from the players' likelihoods on a grid. The probit of "
            "each parameter's prior quantile was normal across players, with a mean linear in "
            "the terms. The coefficients had normal priors with an SD of "
            f"{parameters.COEFFICIENT_SCALE:g}, and the SDs half-normal ones with a scale of "
            f"{parameters.SPREAD_SCALE:g}. In each stratum a share of the players, with a "
            "learned prior count, was taken to guess instead."
        )
    yield (
        "A stratum was one combination of a condition, each term's level and each number's third. "
        "For these priors, terms were centred and numbers divided by two SDs. A subject seen in "
        "several conditions had a normal term of her own. Effects are those on the population's "
        "mean, with the other terms at their means, and were sampled by Markov chain Monte Carlo."
    )
    if (effects["widening"] > 1).any():
        yield (
            "Their intervals were widened by the ratio of the standard errors from resampling "
            "whole pairs and single subjects, to first order."
        )
