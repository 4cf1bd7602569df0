"""The planner's results, as short tables and sentences."""

from collections.abc import Iterator, Mapping

import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.analyses.power.questions import EFFECT_QUESTIONS
from tomfit.analyses.power.settings import Planning
from tomfit.errors import listed
from tomfit.report.phrases import percent, percent_with_interval

_QUESTIONS = {
    "leader": "which strategy leads",
    "theory_of_mind": "whether theory of mind is present",
    "groups": "whether two groups differ",
    "theory_of_mind_effect": "whether the use of theory of mind differs",
    "parameter_effect": "whether the parameter differs",
}
_MOST_IN_ANSWER = 5


def opponent_ranking(designs: pd.DataFrame, power: pd.DataFrame) -> pd.DataFrame:
    """Rank the planner's opponents by the share of players whose strategy is recovered."""
    planned = designs[["design", "accuracy"]].merge(power.drop_duplicates("design"))
    table = planned.pivot_table("accuracy", "opponent", "rounds")
    table = table.loc[table.mean(axis=1).sort_values(ascending=False, kind="stable").index]
    named = table.rename(columns=lambda rounds: f"strategy right at {rounds:.0f} rounds")
    return named.map(percent).reset_index()


def _choices(power: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Name the design to choose for each question, and give its row."""
    for (question, assuming), rows in power.groupby(["question", "assuming"], sort=False):
        premise = f", with {assuming}" if power["assuming"].nunique() > 1 else ""
        if rows["is_smallest"].any():
            lead = "the smallest design that reaches the target is"
            row = rows.loc[rows["is_smallest"].idxmax()]
        else:
            lead = "no design reaches the target. The strongest is"
            row = rows.loc[rows["checked_power"].fillna(rows["power"]).idxmax()]
        subjects = "subjects" if question in ("leader", "theory_of_mind") else "subjects a group"
        design = f"{row['subjects']} {subjects}, {row['design'].removeprefix('plan, ')}"
        yield f"To tell {_QUESTIONS[question]}{premise}, {lead} {design}", row


def _with_rates(choice: str, row: pd.Series) -> str:
    return (
        f"{choice}, with power {percent_with_interval(row, 'power')} "
        f"and false alarms {percent_with_interval(row, 'false_alarm')}."
    )


def advice(power: pd.DataFrame) -> Iterator[str]:
    for choice, row in _choices(power):
        yield _with_rates(choice, row)
        if pd.notna(row["checked_power"]):
            yield (
                "Groups that follow a challenger raise false alarms in at worst "
                f"{percent_with_interval(row, 'challenger_alarm')} without the check of adequacy. "
                f"With it they do so in {percent_with_interval(row, 'checked_challenger_alarm')}, "
                f"and the power is {percent_with_interval(row, 'checked_power')}."
            )


def short_answer(findings: Findings) -> Iterator[str]:
    if not (plan := findings.config.plan):
        return
    yield (
        f"The target is a power of {percent(plan.power)} with at most {percent(plan.false_alarm)} "
        "false alarms, among the designs that were tried and for the players that you expect."
    )
    choices = list(_choices(findings.tables["power"]))
    for choice, row in choices[:_MOST_IN_ANSWER]:
        sentence = _with_rates(choice, row)
        if pd.notna(row["checked_power"]):  # Then these decide too.
            sentence += (
                f" With the check against habits, the power is {percent(row['checked_power'])}, "
                f"and habits raise false alarms in {percent(row['checked_challenger_alarm'])}."
            )
        yield sentence
    if len(choices) > _MOST_IN_ANSWER:
        yield f"The report has {len(choices) - _MOST_IN_ANSWER:,} more such answers."


def terminal(findings: Findings) -> Iterator[str | pd.DataFrame]:
    if len(power := findings.tables["power"]):
        yield "How often a simulated player's best fit is her true strategy, by opponent."
        ranking = opponent_ranking(findings.tables["designs"], power)
        yield ranking.rename(columns=lambda name: name.removeprefix("strategy right at "))


def expectations(plan: Planning) -> Iterator[str]:
    def proportions(shares: Mapping[str, float]) -> str:
        return listed((f"{name} {share:g}" for name, share in shares.items()), 99)

    asked = set(plan.question)
    if plan.population and asked != {"parameter_effect"}:
        yield f"The population has the proportions {proportions(plan.population)}."
    if plan.other_population and asked & {"groups", "theory_of_mind_effect"}:
        yield f"A second group has {proportions(plan.other_population)}."
    if effect := plan.effect:
        first, second = effect.means
        yield (
            f"For the parameter, two groups use {effect.strategy}, with a mean {effect.parameter} "
            f"of {first:g} and of {second:g}, and an SD of {effect.sd:g} within each."
        )
    if asked & {"leader", "theory_of_mind"}:
        yield (
            "Studies are judged by their frequencies, whose prior count is fixed. The prevalence, "
            "which a report leads with, is less cautious where few strategies are in use."
        )
    if asked & set(EFFECT_QUESTIONS):
        yield (
            "An effect counts as found when its 90% interval lies on the expected side of 0. That "
            "raises about 5% false alarms, so a design fails on those only if their interval lies "
            "above the target."
        )


def methods(findings: Findings) -> Iterator[str]:
    if plan := findings.config.plan:
        yield (
            f"Power was estimated from {plan.studies:,} simulated studies at each of "
            f"{listed(plan.subjects, 99)} subjects, drawn from pools of simulated players. The "
            f"target was a power of {plan.power:g} with at most {plan.false_alarm:g} false alarms."
        )
        yield from expectations(plan)
        if plan.challengers:
            yield "For theory of mind, the target had to be met with challengers in play too."
