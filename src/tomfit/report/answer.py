"""The answer in plain sentences: what players did, how sure that is, and what is in doubt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from tomfit.errors import listed
from tomfit.report.recovery_summary import percent
from tomfit.report.summary import POPULATION, exact, lone_populations, population_title

Tables = Mapping[str, pd.DataFrame]

MOST_POPULATIONS = 8
# Protected exceedances above which a lead counts as clear, or as likely.
_CLEAR, _LIKELY = 0.95, 0.75
# A strategy is hard to tell from another that takes this share of its simulated players.
_CONFUSED = 0.15
_GLOSSES = {
    "nash": "choosing at random",
    "biased": "choosing at random, with a favourite",
    "other_regarding": "reacting to the other's last move",
    "self_regarding": "repeating or changing her own last move",
    **dict.fromkeys(["tom0", "bayes_tom0"], "learning the other's habits"),
    "beta": "counting growls",
    "bayes": "weighing growls",
    "social": "weighing growls and creaks",
    "pomdp": "planning as if alone",
    "ipomdp1": "planning around a partner who plans as if alone",
    "ipomdp2": "planning around a partner who plans around her",
}


@dataclass(frozen=True)
class Answer:
    who: str
    sentences: list[str]


def _explained(strategy: str) -> str:
    if order := re.fullmatch(r"(bayes_)?tom([1-9]\d*)", strategy):
        return f"{strategy} ({'Bayesian ' * bool(order[1])}theory of mind of order {order[2]})"
    return f"{strategy} ({_GLOSSES[strategy]})" if strategy in _GLOSSES else strategy


def simulations(design: str) -> str:
    is_usual = design == "as recorded against fitted"
    return "simulations of this design" if is_usual else f'the simulated design "{design}"'


def _joined(names: Sequence[str]) -> str:
    return listed(names, 4) if len(names) > 4 else f"{listed(names[:-1])} and {names[-1]}"


def _share(row: pd.Series) -> str:
    return f"{row['frequency']:.0%} (90% interval {100 * row['lower']:.0f} to {row['upper']:.0%})"


def _probability(value: float) -> str:
    return "over 0.99" if value >= 0.995 else "under 0.01" if value < 0.005 else f"{value:.2f}"


def answers(tables: Tables) -> list[Answer]:
    found = []
    for key, rows in [*exact(tables["frequencies"]).groupby(POPULATION, sort=False)]:

        def own(name: str, key: tuple[str, ...] = key) -> pd.DataFrame:
            return tables[name][(tables[name][POPULATION] == key).all(axis=1)]

        count, fits = rows["subjects"].iloc[0], own("absolute_fit").query("verdict != 'no_moves'")
        if len(rows) == 1:
            sentences = [f"Only {rows['strategy'].iloc[0]} was fitted, so nothing was compared."]
        elif count == 1:
            sentences = _one_player(fits.iloc[0])
        elif key in lone_populations(tables["data"]):
            sentences = _leader(rows, own("sensitivity"))
            sentences.append("They played alone, where theory of mind cannot show.")
        else:
            sentences = [*_leader(rows, own("sensitivity")), *_of_mind(exact(own("families")))]
        if count > 1 and (at_chance := (fits["verdict"] == "at_chance").sum()):
            sentences.append(
                f"No strategy clearly beats chance for {at_chance:,} of the {count:,}."
            )
        title = population_title(*key)
        found.append(Answer(f"{title[0].upper()}{title[1:]} (n = {count:,})", sentences))
    return found


def _one_player(fit: pd.Series) -> list[str]:
    verdicts = {
        "classified": f"It leads {fit['runner_up']} by {fit['margin']:.1f} nats.",
        "tied": f"But {fit['runner_up']} does almost as well.",
        "at_chance": "But no strategy clearly beats chance.",
    }
    return [
        f"Her moves are best explained by {_explained(fit['strategy'])}.",
        verdicts[fit["verdict"]],
        "One player says little of a population, so the frequencies below mostly show the prior.",
    ]


def _leader(rows: pd.DataFrame, sensitivity: pd.DataFrame) -> list[str]:
    first, second = (row for _, row in rows.nlargest(2, "frequency").iterrows())
    sure = first["protected_exceedance"]
    odds = f"The probability that it is the most common is {_probability(sure)}."
    if sure < _LIKELY:
        return [
            f"No strategy clearly leads. First comes {_explained(first['strategy'])}, with an "
            f"estimated {_share(first)}, and next {second['strategy']}, with "
            f"{second['frequency']:.0%}.",
            odds.replace("that it", f"that {first['strategy']}"),
        ]
    rivals = sensitivity.loc[~sensitivity["same_strategy"], "strategy"].unique()
    return [
        f"The most common strategy is {'clearly' if sure >= _CLEAR else 'probably'} "
        f"{_explained(first['strategy'])}, used by an estimated {_share(first)}.",
        odds,
        *[f"Under other kinds of evidence or priors, {' or '.join(rivals[:3])} can lead instead."][
            : len(rivals)
        ],
    ]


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
            f"that they share one set of frequencies is {_probability(same)}."
        )
    for _, row in conditions.iterrows():
        if len(row["conditions"]) == conditions["conditions"].map(len).max():
            kept = _share(row.rename({"frequency_same": "frequency"}))
            sentences.append(
                f"Of the {population_title(row['player'], row['group'])}, an estimated {kept} keep "
                f"their strategy across the conditions {_joined(row['conditions'])}."
            )
    return sentences[:MOST_POPULATIONS]


def own_design(tables: Tables) -> str | None:
    """Name the recovery design that qualifies the results: the first that is not the planner's."""
    if "designs" not in tables:
        return None
    names = tables["designs"]["design"]
    return next(iter(names[~names.isin(tables["power"]["design"])]), None)


def limits(tables: Tables) -> list[str]:
    design = own_design(tables)
    if design is None:
        return ["Recovery was switched off, so nothing says which strategies it confuses."]
    (facts,) = tables["designs"].query("design == @design").itertuples()
    confusion = tables["confusion"].query("design == @design and generator != fitted")
    worst = confusion[confusion["fitted_given_true"] >= _CONFUSED].nlargest(5, "fitted_given_true")
    mistakes = [
        f"{row.generator} is taken for {row.fitted} ({percent(row.fitted_given_true)})"
        for row in worst.itertuples()
    ]
    return [
        *[
            f"In {simulations(design)}, the strategy that fits a player best is her true one "
            f"{percent(facts.accuracy)} of the time."
        ][: int(pd.notna(facts.accuracy))],
        f"The commonest mistakes: {'; '.join(mistakes)}."
        if mistakes
        else f"No strategy is taken for any one other as often as {_CONFUSED:.0%} of the time.",
        *false_credit(tables),
    ]


def false_credit(tables: Tables) -> list[str]:
    design = own_design(tables)
    if design is None or "theory_of_mind" not in set(tables["family_confusion"]["fitted"]):
        return []
    shares = tables["false_credit"].query("design == @design and generator == 'all'")["share"]
    return [
        f"Of simulated players without theory of mind, {percent(share)} are credited with it."
        for share in shares.dropna()
    ]
