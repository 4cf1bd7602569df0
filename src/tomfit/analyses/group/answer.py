"""The answer in plain sentences: what players did, and how sure that is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.group.summary import exact
from tomfit.data.units import POPULATION
from tomfit.errors import listed
from tomfit.report.phrases import estimate, population_title, probability
from tomfit.strategies.strategy import Strategy
from tomfit.tables import Tables

MOST_POPULATIONS = 8
# Protected exceedances above which a lead counts as clear, or as likely.
_CLEAR, _LIKELY = 0.95, 0.75
# The prior's interval of a persistence is 0.9 wide.
_UNINFORMATIVE_WIDTH = 0.6
# Without a check, the fitted strategies are taken at their word.
_UNCHECKED = Verdict("adequate", [], ())


@dataclass(frozen=True)
class Answer:
    who: str
    sentences: list[str]


def _joined(names: Sequence[str]) -> str:
    return listed(names, 4) if len(names) > 4 else f"{listed(names[:-1])} and {names[-1]}"


def _share(row: pd.Series) -> str:
    return estimate(row["frequency"], row["lower"], row["upper"])


def answers(findings: Findings) -> list[Answer]:
    tables, config = findings.tables, findings.config
    alone = config.built_game.played_alone(findings.overview)
    explained = {strategy.name: _explained(strategy) for strategy in config.built_strategies}
    found = []
    for key, rows in tables["prevalence"].groupby(POPULATION, sort=False):

        def own(name: str, key: tuple[str, ...] = key) -> pd.DataFrame:
            return tables[name][(tables[name][POPULATION] == key).all(axis=1)]

        count, fits = rows["subjects"].iloc[0], own("absolute_fit").query("verdict != 'no_moves'")
        verdict = findings.verdicts.get(key, _UNCHECKED)
        is_doubted = verdict.word != "adequate"
        if len(rows) == 1:
            sentences = [f"Only {rows['strategy'].iloc[0]} was fitted, so nothing was compared."]
        elif verdict.word == "inadequate":
            sentences = [_least_bad(rows, explained)]
        elif count == 1:
            sentences = _one_player(fits.iloc[0], explained, is_doubted)
        else:
            sentences = _leader(rows, own("sensitivity"), explained, is_doubted)
            of_mind = _of_mind(own("family_prevalence"))
            if key in alone:
                sentences.append("They played alone, where theory of mind cannot show.")
            elif not is_doubted:  # The verdict gives that share with and without the challengers.
                for _, row in of_mind.iterrows():
                    sentences.append(f"An estimated {_share(row)} use theory of mind.")
            sentences += partner_sentences(pd.concat([rows.nlargest(1, "frequency"), of_mind]))
        at_chance = (fits["verdict"] == "at_chance").sum()
        if count > 1 and at_chance:
            beats = (
                "No fitted strategy does much better than"
                if is_doubted
                else "No strategy clearly beats"
            )
            sentences.append(f"{beats} chance for {at_chance:,} of the {count:,}.")
        sentences = verdict.sentences + sentences if is_doubted else sentences + verdict.sentences
        title = population_title(*key)
        found.append(Answer(f"{title[0].upper()}{title[1:]} (n = {count:,})", sentences))
    return found


def _explained(strategy: Strategy) -> str:
    return f"{strategy.name} ({strategy.meaning})" if strategy.meaning else strategy.name


def _least_bad(rows: pd.DataFrame, explained: Mapping[str, str]) -> str:
    first = rows.loc[rows["frequency"].idxmax()]
    return (
        f"Of the fitted strategies alone, {explained[first['strategy']]} comes first with "
        f"{_share(first)}, which only makes it the least bad."
    )


def _one_player(fit: pd.Series, explained: Mapping[str, str], is_doubted: bool) -> list[str]:
    verdicts = {
        "classified": f"It leads {fit['runner_up']} by {fit['margin']:.1f} nats.",
        "tied": f"But {fit['runner_up']} does almost as well.",
        "at_chance": "But no strategy clearly beats chance.",
    }
    her = "Of the fitted strategies alone, her" if is_doubted else "Her"
    return [
        f"{her} moves are best explained by {explained[fit['strategy']]}.",
        verdicts[fit["verdict"]],
        "One player says little of a population, so the frequencies below mostly show the prior.",
    ]


def _leader(
    rows: pd.DataFrame, sensitivity: pd.DataFrame, explained: Mapping[str, str], is_doubted: bool
) -> list[str]:
    first, second = (row for _, row in rows.nlargest(2, "frequency").iterrows())
    leader, sure = first["strategy"], first["protected_exceedance"]
    if sure < _LIKELY:
        return [
            f"No strategy clearly leads. First comes {explained[leader]}, with an estimated "
            f"{_share(first)}, and next {second['strategy']}, with {second['frequency']:.0%}.",
            f"The probability that {leader} is the most common is {probability(sure)}.",
        ]
    if is_doubted:
        lead = f"Of the fitted strategies alone, {explained[leader]} leads, with {_share(first)}."
    else:
        lead = (
            f"The most common strategy is {'clearly' if sure >= _CLEAR else 'probably'} "
            f"{explained[leader]}, used by an estimated {_share(first)}."
        )
    among = " of them" if is_doubted else ""
    sentences = [
        lead,
        f"The probability that it is the most common{among} is {probability(sure)}.",
    ]
    if len(rivals := sensitivity.loc[sensitivity["strategy"] != leader, "strategy"].unique()):
        sentences.append(
            f"Under other kinds of evidence or priors, {' or '.join(rivals[:3])} can lead instead."
        )
    return sentences


def _of_mind(families: pd.DataFrame) -> pd.DataFrame:
    return families[(families["family"] == "theory_of_mind") & (len(families) > 1)]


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
    if factor < 1.05:
        return ["Allowing for partners hardly widens the intervals."]
    makes = "has made" if are_widened else "would make"
    return [f"Allowing for partners {makes} the intervals up to {factor:.1f} times as wide."]


def differences(tables: Tables) -> list[str]:
    """State the contrasts among all groups, and the persistence between conditions."""
    sentences = []
    groups = exact(tables["group_contrasts"])
    for _, row in groups.drop_duplicates(["player", "condition"]).iterrows():
        same = row["probability_same"]
        verdict = (
            "differ" if same < 0.05 else "are alike" if same > 0.95 else "may or may not differ"
        )
        who = population_title(row["player"], condition=row["condition"])
        sentences.append(
            f"Among the {who}, the groups {_joined(row['groups'])} {verdict}: the probability "
            f"that they share one set of frequencies is {probability(same)}."
        )
    for position in range(len(persistence := tables["persistence"])):
        rows = persistence[position : position + 1]
        sentences.append(" ".join([_persistence(rows.iloc[0]), *partner_sentences(rows)]))
    if len(sentences) > MOST_POPULATIONS:
        return [*sentences[:MOST_POPULATIONS], "The other comparisons are in the tables below."]
    return sentences


def _persistence(row: pd.Series) -> str:
    who, conditions = population_title(row["player"], row["group"]), _joined(row["conditions"])
    share = estimate(row["persistence"], row["lower"], row["upper"])
    if row["upper"] - row["lower"] > _UNINFORMATIVE_WIDTH:
        return (
            f"The moves say little of whether the {who} keep their strategy between the conditions "
            f"{conditions}: their persistence beyond chance is put at {share}."
        )
    return (
        f"Between the conditions {conditions}, the persistence of the {who} is an estimated "
        f"{share}. That is the share who hold on to their strategy; others may come to the same "
        "one by chance."
    )
