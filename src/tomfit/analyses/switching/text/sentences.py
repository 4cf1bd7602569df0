"""What is said of switching in sentences: in the short answer, and in its section."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from tomfit.analyses.adequacy import OF_MIND
from tomfit.analyses.findings import Findings
from tomfit.analyses.switching.population.prevalence import VERDICTS
from tomfit.analyses.switching.population.shares import NO_CHANGE_SHOWN, worth_drawing
from tomfit.analyses.switching.text.tables import in_words
from tomfit.data.units import POPULATION
from tomfit.report.phrases import (
    among,
    estimate,
    keys_of,
    percent_with_interval,
    population_title,
    where,
    with_interval,
)

# Many switch where the interval of their share lies above this.
MANY = 0.1
# More sets of players than this are summed up, and not named.
_MOST_NAMED = 2
# The prior's interval of a share is about 1 wide.
_UNINFORMATIVE_WIDTH = 0.6
_LOOKS_ALIKE = "steady player of a strategy that was not fitted can look like a switcher"
_ADVICE = 'Set "switching: {challengers: true}" to let steady challengers compete with switching.'


def _share(row: pd.Series, name: str) -> str:
    return estimate(*with_interval(row, name))


def _sets(rows: pd.DataFrame, findings: Findings) -> str:
    count = len(findings.tables["switching_prevalence"])
    if count == 1 or len(rows) < min(count, _MOST_NAMED + 1):
        return ", and ".join(f"the {population_title(*key)}" for key in rows[POPULATION].to_numpy())
    if len(rows) == count:
        return "both sets of players" if count == 2 else f"all {count:,} sets of players"
    return f"{len(rows):,} of the {count:,} sets of players"


def trends_of(findings: Findings) -> pd.DataFrame:
    """Return the trends that could have been any: that takes two families, rounds and players."""
    trends = findings.tables["switching_trends"]
    is_open = (trends["late_step"] > 1) & (trends["subjects"] > 1)
    return trends[is_open & (trends["family"].nunique() > 1)]


def shares_of(findings: Findings) -> pd.DataFrame:
    return worth_drawing(findings.tables["switching_shares"])


def _of_mind(findings: Findings) -> pd.DataFrame:
    trends = trends_of(findings)
    return trends[trends["family"] == OF_MIND]


def _how_many(row: pd.Series) -> str:
    who = f"the {population_title(*row[POPULATION])}"
    if pd.isna(row["switching"]):
        return f"No switch can show among {who}: that takes two rounds, and something to change."
    if row["subjects"] == 1:
        verdict = next(verdict for verdict in VERDICTS if row[verdict])
        return f"The verdict on the only player among {who}: {in_words(verdict)}."
    if pd.isna(row["changing_strategy"]):
        shares = f"{_share(row, 'switching')} change the parameters of the one fitted strategy"
    else:
        shares = (
            f"{_share(row, 'switching')} switch strategy or parameters, and "
            f"{percent_with_interval(row, 'changing_strategy')} change strategy"
        )
    if _says_little(row):
        return f"The moves say little of how many switch among {who}: an estimated {shares}."
    return f"Among {who}, an estimated {shares}."


def _trend(row: pd.Series, subjects: int) -> str:
    share = "their share with theory of mind"
    if row["subjects"] < subjects:
        share = (
            f"the share with theory of mind among {row['subjects']:,} who reached round "
            f"{row['late_step']:,}"
        )
    if row["verdict"] == NO_CHANGE_SHOWN:
        return f"No change over time is shown in {share}."
    return (
        f"{share.capitalize()} {row['verdict']} from an estimated {row['early']:.0%} in round "
        f"{row['early_step']} to {row['late']:.0%} in round {row['late_step']:,}."
    )


def _each_set(findings: Findings) -> Iterator[str]:
    of_mind = _of_mind(findings)
    for _, row in findings.tables["switching_prevalence"].iterrows():
        yield _how_many(row)
        for _, trend in of_mind[(of_mind[POPULATION] == row[POPULATION]).all(axis=1)].iterrows():
            yield _trend(trend, row["subjects"])


def _says_little(rows: pd.DataFrame | pd.Series) -> Any:
    return rows["switching_upper"] - rows["switching_lower"] > _UNINFORMATIVE_WIDTH


def _range_of_shares(table: pd.DataFrame, findings: Findings) -> Iterator[str]:
    vague, known = table[_says_little(table)], table[~_says_little(table)]
    if len(vague):
        yield f"The moves say little of how many switch among {_sets(vague, findings)}."
    if len(known):
        ranked = known.sort_values("switching", kind="stable")
        least, most = (_share(ranked.iloc[place], "switching") for place in (0, -1))
        span = f"is {least}" if least == most else f"runs from {least} to {most}"
        yield f"Among {_sets(known, findings)}, the estimated share who switch {span}."


def _all_sets(findings: Findings) -> Iterator[str]:
    table = findings.tables["switching_prevalence"]
    sides = table.groupby("player", sort=False)[["subjects", "no_change_found"]].sum()
    counts = " and ".join(
        f"{count - others:,} of {count:,} {player}s" for player, count, others in sides.itertuples()
    )
    each = ", counted once in each condition" if table["condition"].nunique() > 1 else ""
    yield f"A switch of strategy or parameters was found in {counts}{each}."
    yield from _range_of_shares(table.dropna(subset="switching"), findings)
    of_mind = _of_mind(findings)
    for verdict, rows in of_mind[of_mind["verdict"] != NO_CHANGE_SHOWN].groupby("verdict"):
        yield f"The share with theory of mind {verdict} over time among {_sets(rows, findings)}."
    if set(of_mind["verdict"]) == {NO_CHANGE_SHOWN}:
        yield "In no set is a change shown in the share with theory of mind."


def _checked(findings: Findings) -> pd.DataFrame:
    """Return the populations with the verdict on their adequacy, which is empty without a check."""
    table = findings.tables["switching_prevalence"]
    verdicts = (findings.verdicts.get(tuple(key)) for key in table[POPULATION].to_numpy())
    return table.assign(adequacy=[verdict.word if verdict else "" for verdict in verdicts])


def _has_challengers(findings: Findings) -> bool:
    return findings.config.switching_model.challengers or not findings.config.challengers


def _consequences(findings: Findings) -> Iterator[str]:
    table = _checked(findings)
    changers = table[table["changing_strategy_lower"] > MANY]
    misled = "can mislead: they give each player one strategy, perhaps one that she never used."
    if len(several := changers[changers["subjects"] > 1]):
        sets = _sets(several, findings)
        yield f"Over {MANY:.0%} change strategy among {sets}, so the prevalences above {misled}"
    elif len(changers):
        yield f"So the results above {misled}"
    many = table[table["switching_lower"] > MANY]
    if (many["adequacy"] == "inadequate").any():
        yield "Switchers can also fail the check of adequacy, which gives each player one strategy."
    claims = _of_mind(findings).query(f"verdict != '{NO_CHANGE_SHOWN}'")[POPULATION].merge(table)
    doubted = pd.concat([many, claims]).drop_duplicates(POPULATION).query("adequacy != 'adequate'")
    if len(doubted) and not _has_challengers(findings):
        yield (
            f"Take this with care: a {_LOOKS_ALIKE}. For {_sets(doubted, findings)}, nothing shows "
            f"that the fitted strategies are adequate. {_ADVICE}"
        )
    elif len(mimicked := claims.query("adequacy != 'adequate'")):
        yield (
            f"Take the change in theory of mind among {_sets(mimicked, findings)} with care: it "
            "can mimic a habit that none of the strategies describes, even beside the challengers."
        )


def answer(findings: Findings) -> list[str]:
    is_few = len(findings.tables["switching_prevalence"]) <= _MOST_NAMED
    return [*(_each_set if is_few else _all_sets)(findings), *_consequences(findings)]


def short_answer(findings: Findings) -> Iterator[str]:
    table = _checked(findings)
    player = "subject" if (table["player"] == "subject").any() else "opponent"
    side = table[table["player"] == player]
    yield _how_many_in_short(side)
    trends = _of_mind(findings).query(f"verdict != '{NO_CHANGE_SHOWN}' and player == @player")
    for verdict, rows in trends.groupby("verdict"):
        who = among(keys_of(rows), keys_of(side))
        counts = rows.merge(side, on=POPULATION, suffixes=("", "_in_all"))
        is_part = (counts["subjects"] < counts["subjects_in_all"]).any()
        part = ", counting only those who played long enough" if is_part else ""
        yield f"Theory of mind {verdict} over time among {who}{part}."
    changers = side[side["changing_strategy_lower"] > MANY]
    if len(several := changers[changers["subjects"] > 1]):
        who = among(keys_of(several), keys_of(side))
        yield f"Over {MANY:.0%} of {who} change strategy, so the shares above can mislead."
    elif len(changers):
        yield "A change of strategy can make the best fit misleading."
    claims = pd.concat([side[side["switching_lower"] > MANY], trends[POPULATION].merge(side)])
    if (claims["adequacy"] != "adequate").any():
        yield "An unfitted habit can look like a change."
    if not (side["converged"].all() and trends["converged"].all()):
        yield "These estimates did not converge, so they are rough."


def _how_many_in_short(side: pd.DataFrame) -> str:
    keys, player = keys_of(side), side["player"].iloc[0]
    possible = side.dropna(subset="switching")
    if possible.empty or (len(side) == 1 and side["subjects"].item() == 1):
        return _how_many(side.iloc[0])
    known = possible[~_says_little(possible) & (possible["subjects"] > 1)]
    is_one_fitted = possible["changing_strategy"].isna().all()
    switch = "change their parameters" if is_one_fitted else "switch strategy or parameters"
    if known.empty:
        return f"The moves say little of how many {player}s {switch}."
    ranked = known.sort_values("switching", kind="stable")
    least, most = (
        f"{_share(row, 'switching')}{where([tuple(row[POPULATION])], keys)}"
        for row in (ranked.iloc[0], ranked.iloc[-1])
    )
    span = f"is {least}" if len(known) == 1 else f"runs from {least} to {most}"
    rest = "; elsewhere the moves say little" if len(known) < len(side) else ""
    return f"The estimated share of {player}s who {switch} {span}{rest}."


def beside_adequacy(findings: Findings) -> Iterator[str]:
    """Say how far the switches and the shares can be believed."""
    yield f"A {_LOOKS_ALIKE}."
    by_verdict = {
        word: _sets(rows, findings) for word, rows in _checked(findings).groupby("adequacy")
    }
    if _has_challengers(findings):
        yield (
            "Here the challengers were among the strategies, so a steady follower of one of them "
            "counts as steady. One who plays like none of them can still seem to switch."
        )
        if sets := by_verdict.get("inadequate"):
            yield (
                f"The check of adequacy failed for {sets}, but it gives each player one strategy, "
                "and switchers can fail it too. If challengers have small shares below, switching "
                "is the likelier cause."
            )
        return
    if "" in by_verdict:
        yield "The check of adequacy was off, so nothing says whether that happened here."
    if sets := by_verdict.get("adequate"):
        yield (
            f"For {sets}, the fitted strategies are adequate as far as was checked, so there is no "
            "sign that this is common."
        )
    if sets := by_verdict.get("unclear"):
        yield (
            f"For {sets}, it is unclear whether the fitted strategies are adequate, so take "
            "switches with care."
        )
    if sets := by_verdict.get("inadequate"):
        yield (
            f"For {sets}, the fitted strategies are inadequate. The switches may then be false, "
            "and the shares only say which strategy is the least bad. Or true switches may have "
            "caused that verdict, since a challenger can explain a switcher better than any one "
            "strategy does. These results cannot tell which."
        )
    if set(by_verdict) != {"adequate"}:
        yield _ADVICE
