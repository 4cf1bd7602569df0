"""The effects in the few sentences that open the report and end the terminal."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.effects.text import CHECKED, claim_of, direction_of, is_in_doubt
from tomfit.analyses.findings import Findings
from tomfit.errors import listed

_MOST_QUESTIONS, _MOST_CLAIMS = 3, 2
# A strategy is in doubt when another is clearly better for more than this share of the players.
_MOST_DOUBTFUL = 0.25


def short_answer(findings: Findings) -> Iterator[str]:
    """Give a sentence for each of the first questions, about the subjects if they were fitted."""
    effects, curves = findings.tables["effects"], findings.tables["effect_curves"]
    player = "subject" if (effects["player"] == "subject").any() else "opponent"
    own = effects[effects["player"] == player]
    questions = list(own.groupby("question"))
    is_doubted = is_in_doubt(findings, player)
    for question, rows in questions[:_MOST_QUESTIONS]:
        points = curves[(curves["question"] == question) & (curves["player"] == player)]
        state = _of_mind if rows["strategy"].isna().all() else _of_parameters
        yield state(rows, points, is_doubted)
    if len(questions) > _MOST_QUESTIONS:
        yield f"The report has all {len(questions):,} questions about effects."
    if not own["converged"].all():
        yield "Some of these estimates did not converge, so they are rough."


def _are_clear(rows: pd.DataFrame, prefix: str) -> pd.Series:
    return rows.apply(direction_of, axis=1, prefix=prefix) != 0


def _bounded(claims: list[str]) -> list[str]:
    if len(claims) <= _MOST_CLAIMS:
        return claims
    return [*claims[:_MOST_CLAIMS], f"the report has all {len(claims):,} clear effects"]


def _terms(rows: pd.DataFrame) -> str:
    """Name the terms without a clear effect. Unadjusted, they might have had one."""
    terms, others = rows["term"].unique(), rows["adjusted_for"].iloc[0]
    if len(terms) > 1:
        return f"{listed(terms, 4)}, each adjusted for the other terms"
    return f"{terms[0]}, adjusted for {listed(others, 4)}" if len(others) else terms[0]


def _of_mind(rows: pd.DataFrame, curves: pd.DataFrame, is_doubted: bool) -> str:
    is_checked = rows["checked_effect"].notna().all()
    prefix = CHECKED if is_doubted and is_checked else ""
    outcome = f"the {rows['player'].iloc[0]}s' use of theory of mind"
    clear = rows[_are_clear(rows, prefix)]
    claims: list[str] = []
    for _, row in clear.iterrows():
        # The answer has each group's and condition's share already, from another model.
        with_means = row["term"] not in ("group", "condition")
        claim = claim_of(row, curves, prefix, "it" if claims else outcome, with_means)
        if is_checked and (checked := direction_of(row, CHECKED)) != direction_of(row, prefix):
            claim += (
                f", but {'the reverse' if checked else 'not clearly'} once habits are allowed for"
            )
        claims.append(claim)
    if len(unclear := rows[~rows["term"].isin(clear["term"])]):
        # After the pointer to the report, "it" would be the report.
        subject = "it" if 0 < len(claims) <= _MOST_CLAIMS else outcome
        claims = [*_bounded(claims), f"{subject} shows no clear change with {_terms(unclear)}"]
    else:
        claims = _bounded(claims)
    sentence = f"{'; '.join(claims)}."
    if is_doubted:
        premise = "Allowing for habits" if is_checked else "By the fitted strategies alone"
        return f"{premise}, {sentence}"
    return sentence[0].upper() + sentence[1:]


def _of_parameters(rows: pd.DataFrame, curves: pd.DataFrame, is_doubted: bool) -> str:
    first, clear = rows.iloc[0], rows[_are_clear(rows, "")]
    claims = _bounded(
        [claim_of(row, curves, "", f"their {row['outcome']}") for _, row in clear.iterrows()]
    )
    if clear.empty:
        claims = [f"none of its parameters clearly changes with {_terms(rows)}"]
    elif len(clear) < len(rows):
        claims.append("no other effect on its parameters is clear")
    is_doubtful = is_doubted or first["doubtful"] > _MOST_DOUBTFUL * first["subjects"]
    doubt = ", which is in doubt" if is_doubtful else ""
    return f"If the {first['player']}s used {first['strategy']}{doubt}, {'; '.join(claims)}."
