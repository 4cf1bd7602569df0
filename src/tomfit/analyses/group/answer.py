"""Group inference in full sentences, for the report's sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.analyses.group.standings import Standing, explained, standings
from tomfit.analyses.group.summary import exact
from tomfit.errors import listed
from tomfit.report.phrases import estimate, population_title, probability
from tomfit.tables import Tables

MOST_POPULATIONS = 8
# Allowing for partners hardly matters if it widens the intervals by less than this factor.
HARDLY_WIDER = 1.05
# The prior's interval of a persistence is 0.9 wide.
_UNINFORMATIVE_WIDTH = 0.6


@dataclass(frozen=True)
class Answer:
    who: str
    sentences: list[str]


def _joined(names: Sequence[str]) -> str:
    return listed(names, 4) if len(names) > 4 else f"{listed(names[:-1])} and {names[-1]}"


def _share(row: pd.Series) -> str:
    return estimate(row["frequency"], row["lower"], row["upper"])


def answers(findings: Findings) -> list[Answer]:
    found = []
    for standing in standings(findings):
        title = population_title(*standing.key)
        who = f"{title[0].upper()}{title[1:]} (n = {standing.count:,})"
        found.append(Answer(who, _sentences(standing, findings)))
    return found


def _sentences(standing: Standing, findings: Findings) -> list[str]:
    first = standing.first
    if len(standing.ranked) == 1:
        sentences = [f"Only {first['strategy']} was fitted, so nothing was compared."]
    elif standing.adequacy == "inadequate":
        sentences = [
            "The fitted strategies are inadequate.",
            f"Of them alone, {explained(first['strategy'], findings)} comes first with "
            f"{_share(first)}, which only makes it the least bad.",
            *_of_mind(standing),
        ]
    elif standing.count == 1:
        sentences = _one_player(standing, findings)
    else:
        sentences = [
            *_leader(standing, findings),
            *_of_mind(standing),
            *partner_sentences(pd.concat([standing.ranked.head(1), standing.family_of_mind])),
        ]
        if standing.is_doubted:
            sentences.insert(0, "It is unclear whether the fitted strategies are adequate.")
    if standing.count > 1 and standing.at_chance:
        beats = "No strategy clearly beats"
        if standing.is_doubted:
            beats = "No fitted strategy does much better than"
        sentences.append(f"{beats} chance for {standing.at_chance:,} of the {standing.count:,}.")
    return sentences


def _of_mind(standing: Standing) -> list[str]:
    if standing.is_alone:
        return ["They played alone, where theory of mind cannot show."]
    if not standing.of_mind:
        return []
    premise = "With the challengers allowed for, an" if standing.is_doubted else "An"
    return [f"{premise} estimated {estimate(*standing.of_mind)} use theory of mind."]


def _one_player(standing: Standing, findings: Findings) -> list[str]:
    fit = standing.fits.iloc[0]
    verdicts = {
        "classified": f"It leads {fit['runner_up']} by {fit['margin']:.1f} nats.",
        "tied": f"But {fit['runner_up']} does almost as well.",
        "at_chance": "But no strategy clearly beats chance.",
    }
    her = "Of the fitted strategies alone, her" if standing.is_doubted else "Her"
    return [
        f"{her} moves are best explained by {explained(fit['strategy'], findings)}.",
        verdicts[fit["verdict"]],
        "One player says little of other people, so the shares below mostly show the prior.",
    ]


def _leader(standing: Standing, findings: Findings) -> list[str]:
    first, second = standing.first, standing.ranked.iloc[1]
    leader, sure = explained(first["strategy"], findings), first["protected_exceedance"]
    if standing.lead == "unclear":
        return [
            f"No strategy clearly leads. First comes {leader}, with an estimated "
            f"{_share(first)}, and next {second['strategy']}, with {second['frequency']:.0%}.",
            f"The probability that {first['strategy']} is the most common is {probability(sure)}.",
        ]
    if standing.is_doubted:
        lead = f"Of the fitted strategies alone, {leader} leads, with {_share(first)}."
    else:
        lead = (
            f"The most common strategy is {'clearly' if standing.lead == 'clear' else 'probably'} "
            f"{leader}, used by an estimated {_share(first)}."
        )
    among = " of them" if standing.is_doubted else ""
    sentences = [
        lead,
        f"The probability that it is the most common{among} is {probability(sure)}.",
    ]
    if standing.rivals:
        rivals = " or ".join(standing.rivals[:3])
        sentences.append(f"Under other ways of scoring the fits, {rivals} can lead instead.")
    return sentences


def partner_sentences(rows: pd.DataFrame, are_widened: bool = False) -> list[str]:
    """Say what follows for the intervals in these rows, if some of their subjects are partners."""
    if not (rows["pairs"].astype(float) < rows["subjects"]).any():
        return []
    factor = rows["widening"].max()
    if pd.isna(factor):
        return [
            "Partners are not independent, so the intervals may be too narrow. There are too few "
            "separate pairs or sessions to say how much."
        ]
    if factor < HARDLY_WIDER:
        return ["Allowing for partners hardly widens the intervals."]
    makes = "has made" if are_widened else "would make"
    return [f"Allowing for partners {makes} the intervals up to {factor:.1f} times as wide."]


def group_verdict(probability_same: float) -> str:
    if probability_same < 0.05:
        return "differ"
    return "are alike" if probability_same > 0.95 else "may or may not differ"


def says_little(persistence: pd.DataFrame | pd.Series) -> Any:
    return persistence["upper"] - persistence["lower"] > _UNINFORMATIVE_WIDTH


def differences(tables: Tables) -> list[str]:
    """State the contrasts among all groups, and the persistence between conditions."""
    sentences = []
    groups = exact(tables["group_contrasts"])
    for _, row in groups.drop_duplicates(["player", "condition"]).iterrows():
        same = row["probability_same"]
        verdict = group_verdict(same)
        who = population_title(row["player"], condition=row["condition"])
        sentences.append(
            f"Among the {who}, the groups {_joined(row['groups'])} {verdict}: the probability "
            f"that they share one mix of strategies is {probability(same)}."
        )
    for position in range(len(persistence := tables["persistence"])):
        rows = persistence[position : position + 1]
        sentences.append(" ".join([_persistence(rows.iloc[0]), *partner_sentences(rows)]))
    return sentences


def _persistence(row: pd.Series) -> str:
    who, conditions = population_title(row["player"], row["group"]), _joined(row["conditions"])
    share = estimate(row["persistence"], row["lower"], row["upper"])
    if says_little(row):
        return (
            f"The moves say little of whether the {who} keep their strategy between the conditions "
            f"{conditions}: their persistence beyond chance is put at {share}."
        )
    return (
        f"Between the conditions {conditions}, the persistence of the {who} is an estimated "
        f"{share}."
    )
