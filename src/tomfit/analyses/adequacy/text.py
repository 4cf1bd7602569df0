"""What is said of the check: in the short answer, in its section and in the methods."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.adequacy.replicates import REPLICATES
from tomfit.analyses.adequacy.verdicts import MOST_OUTSIDE, OF_MIND, families_of_mind
from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.group import convergence_caveats
from tomfit.analyses.methods import priors_of, with_sources
from tomfit.data.units import POPULATION
from tomfit.errors import listed
from tomfit.report.phrases import (
    among,
    estimate,
    keys_of,
    percent_with_interval,
    population_title,
    probability,
    with_interval,
)

_UNCHECKED = f"{OF_MIND}_unchecked"
_NONE_LEFT = "All challengers are among the fitted strategies, so none was left to check them."
_HABITS = "habits without theory of mind"
# With fewer players, the interval of the challengers' share cannot lie below its limit.
FEWEST_ADEQUATE = 10


def _who(row: pd.Series) -> str:
    return population_title(*row[POPULATION])


def _share(row: pd.Series, name: str) -> str:
    return estimate(*with_interval(row, name))


def _best(row: pd.Series) -> str:
    return (
        f"The best challenger is {row['best_challenger']}, which says of a typical follower that "
        f"{row['description']}."
    )


def _of_mind(row: pd.Series) -> list[str]:
    if pd.isna(row[OF_MIND]):
        return []
    checked = f"With the challengers, the share with theory of mind is {_share(row, OF_MIND)}"
    if row[_UNCHECKED] == 1:  # Every fitted strategy has it.
        return [f"{checked}."]
    return [f"{checked}; without them it would be put at {_share(row, _UNCHECKED)}."]


def opening(findings: Findings) -> Iterator[str]:
    table = findings.tables["adequacy"]
    failed, unclear = (table[table["verdict"] == word] for word in ("inadequate", "unclear"))
    if len(failed):
        share = f"over {MOST_OUTSIDE:.0%} of each"
        if len(failed) == 1:
            share = f"an estimated {_share(failed.iloc[0], 'outside')} of them"
        yield (
            f"The fitted strategies are inadequate for {among(keys_of(failed), keys_of(table))}: "
            f"{_HABITS} better explain {share}."
        )
        yield from _closest_habit(failed)
        if failed[OF_MIND].notna().any():
            yield "That does not rule out theory of mind."
    if len(unclear):
        who = among(keys_of(unclear), keys_of(table))
        if len(failed):
            is_the_rest = len(unclear) > 1 and len(failed) + len(unclear) == len(table)
            yield f"The check is unclear for {'all the others' if is_the_rest else who}."
            return
        them = "them" if (unclear["subjects"] == 1).all() else "many of them"
        yield (
            f"It is unclear whether the fitted strategies describe {who}: {_HABITS} may explain "
            f"{them} better."
        )
        if (unclear["subjects"] < FEWEST_ADEQUATE).all():
            yield f"It takes at least {FEWEST_ADEQUATE} players to rule that out."


def _closest_habit(failed: pd.DataFrame) -> Iterator[str]:
    """Describe the subjects, or else the opponents, if one description fits all their sets."""
    player = "subject" if (failed["player"] == "subject").any() else "opponent"
    descriptions = failed.loc[failed["player"] == player, "description"].unique()
    if len(descriptions) == 1 and pd.notna(descriptions[0]):
        yield f"For a typical {player} among those, the closest habit is that {descriptions[0]}."


def closing(findings: Findings) -> Iterator[str]:
    table = findings.tables["adequacy"]
    is_adequate = table["verdict"] == "adequate"
    if not findings.config.challengers:
        yield "No habit was left to check the fitted strategies against."
    elif is_adequate.all():
        yield f"The fitted strategies passed a check against {_HABITS}."
    elif is_adequate.any():
        who = among(keys_of(table[is_adequate]), keys_of(table))
        yield f"For {who}, the fitted strategies passed the check against habits."
    if not table["converged"].all():
        yield "The check against habits did not converge, so its shares are rough."


def verdicts(findings: Findings) -> dict[tuple[str, ...], Verdict]:
    return {
        tuple(row[POPULATION]): Verdict(row["verdict"], with_interval(row, OF_MIND))
        for _, row in findings.tables["adequacy"].iterrows()
    }


def paragraphs(adequacy: pd.DataFrame) -> list[tuple[str, str]]:
    """Return each set's title and its verdict in full, the subjects' first."""
    rows = adequacy.sort_values("player", key=lambda side: side != "subject", kind="stable")
    return [(_who(row), " ".join(_in_full(row))) for _, row in rows.iterrows()]


def _in_full(row: pd.Series) -> Iterator[str]:
    outside = f"challengers better explain an estimated {_share(row, 'outside')}"
    if row["subjects"] == 1:
        yield "One player is too few for a verdict on adequacy."
        yield (
            "The probability that a challenger explains her better is "
            f"{probability(row['followers'])}."
        )
    elif row["verdict"] == "adequate":
        yield f"The fitted strategies are adequate as far as was checked: {outside}."
        return
    elif row["verdict"] == "unclear":
        yield f"It is unclear whether the fitted strategies are adequate: {outside}."
    else:
        yield f"The fitted strategies are inadequate: {outside}."
    if pd.notna(row["description"]):
        yield _best(row)
    if row["subjects"] > 1:
        yield from _of_mind(row)


def rows_of(adequacy: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "players": _who(row),
            "verdict": row["verdict"],
            "challengers' share": percent_with_interval(row, "outside"),
            "best challenger": "" if pd.isna(row["best_challenger"]) else row["best_challenger"],
            "theory of mind, with them": percent_with_interval(row, OF_MIND),
            "without them": percent_with_interval(row, _UNCHECKED),
        }
        for _, row in adequacy.iterrows()
    )


def description_rows(adequacy: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"players": _who(row), "a typical follower of the best challenger": row["description"]}
        for _, row in adequacy.dropna(subset="description").iterrows()
    )


def behaviour_rows(behaviour: pd.DataFrame) -> pd.DataFrame:
    def measure(row: pd.Series) -> str:
        name, first, last = row["measure"].replace("_", " "), row["first"], row["last"]
        if name == "payoff":
            return f"payoff, round {first}" if first == last else f"payoff, rounds {first}-{last}"
        return f"weight of {name}, {first} ago" if name.endswith("move") else name

    return pd.DataFrame(
        {
            "measure": measure(row),
            "observed": f"{row['observed']:.2f}",
            "predicted (90%)": (
                f"{row['predicted']:.2f} ({row['lower']:.2f} to {row['upper']:.2f})"
                if pd.notna(row["predicted"])
                else ""
            ),
        }
        for _, row in behaviour.iterrows()
    )


def caveats(findings: Findings) -> Iterator[str]:
    adequacy, tolerance = findings.tables["adequacy"], findings.config.tolerance
    config = findings.config
    if not config.challengers:
        yield _NONE_LEFT
    if OF_MIND not in config.families and (counted := families_of_mind(config).get(OF_MIND)):
        yield (
            f"None of your families is named {OF_MIND}, so the check of adequacy counts these as "
            f"theory of mind: {listed(counted, 99)}."
        )
    yield from convergence_caveats({"adequacy": adequacy})
    if tolerance and (largest := adequacy["largest_error"].max()) > tolerance:
        yield f"Some challengers' evidence missed the tolerance, with errors up to {largest:.2g}."


def methods(findings: Findings) -> Iterator[str]:
    if challengers := findings.config.challengers:
        yield (
            f"Challengers without theory of mind were fitted too: {with_sources(challengers)}. "
            f"Their priors were: {priors_of(challengers)}. They and the strategies formed two "
            "families with a prior count of 1 each, and the strategies counted as inadequate where "
            f"the 90% interval of the challengers' share lay above {MOST_OUTSIDE:g}. The shares "
            "with theory of mind had a learned count."
        )
    yield (
        f"Behaviour was set beside {REPLICATES} replicates of the study, in which each player and "
        "her opponent took a strategy and parameters from their posteriors."
    )
