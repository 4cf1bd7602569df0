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
    for key, rows in exact(tables["frequencies"]).groupby(POPULATION, sort=False):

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
            if key in alone:
                sentences.append("They played alone, where theory of mind cannot show.")
            elif not is_doubted:  # The verdict gives that share with and without the challengers.
                sentences += _of_mind(exact(own("families")))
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
    if len(rivals := sensitivity.loc[~sensitivity["same_strategy"], "strategy"].unique()):
        sentences.append(
            f"Under other kinds of evidence or priors, {' or '.join(rivals[:3])} can lead instead."
        )
    return sentences


def _of_mind(families: pd.DataFrame) -> list[str]:
    rows = families[(families["family"] == "theory_of_mind") & (len(families) > 1)]
    return [f"An estimated {_share(row)} use theory of mind." for _, row in rows.iterrows()]


def differences(tables: Tables) -> list[str]:
    """State the contrasts among all groups, and among all conditions."""
    sentences = []
    groups, conditions = exact(tables["group_contrasts"]), exact(tables["condition_contrasts"])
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
    for _, row in conditions.iterrows():
        if len(row["conditions"]) == conditions["conditions"].map(len).max():
            kept = _share(row.rename({"frequency_same": "frequency"}))
            sentences.append(
                f"Of the {population_title(row['player'], row['group'])}, an estimated {kept} keep "
                f"their strategy across the conditions {_joined(row['conditions'])}."
            )
    return sentences[:MOST_POPULATIONS]
