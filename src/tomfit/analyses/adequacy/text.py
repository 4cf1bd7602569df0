"""What is said of the check: before the answer, in it, in the terminal and in the methods."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.adequacy.replicates import REPLICATES
from tomfit.analyses.adequacy.verdicts import MOST_OUTSIDE, OF_MIND, families_of_mind
from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.group import convergence_caveats
from tomfit.analyses.methods import priors_of, with_sources
from tomfit.data.units import POPULATION
from tomfit.errors import listed
from tomfit.report.phrases import estimate, percent_with_interval, population_title, probability

_UNCHECKED = f"{OF_MIND}_unchecked"
_NONE_LEFT = "All challengers are among the fitted strategies, so none was left to check them."
_NO_DISPROOF = (
    "This does not show that nobody used theory of mind, only that these moves do not need it in "
    "the forms that were fitted: reasoners of another kind can lose to a challenger too."
)


def _who(row: pd.Series) -> str:
    return population_title(*row[POPULATION])


def _share(row: pd.Series, name: str) -> str:
    return estimate(row[name], row[f"{name}_lower"], row[f"{name}_upper"])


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


def _inadequate(findings: Findings) -> pd.DataFrame:
    """Return those populations, first the one whose theory of mind the challengers take most of."""
    rows = findings.tables["adequacy"].query("verdict == 'inadequate'")
    ranks = rows.assign(side=rows["player"] != "subject", change=rows[OF_MIND] - rows[_UNCHECKED])
    return ranks.sort_values(["side", "change"], kind="stable")


def opening(findings: Findings) -> list[str]:
    failed, count = _inadequate(findings), len(findings.tables["adequacy"])
    if failed.empty:
        return []
    row, mindless = failed.iloc[0], "Challengers, which are strategies without theory of mind,"
    if len(failed) == 1:
        sentences = [
            f"The fitted strategies are inadequate for the {_who(row)}.",
            f"{mindless} better explain an estimated {_share(row, 'outside')} of them.",
        ]
    else:
        which = "all" if len(failed) == count else f"{len(failed):,} of the"
        sentences = [
            f"The fitted strategies are inadequate for {which} {count:,} sets of players.",
            f"{mindless} better explain over {MOST_OUTSIDE:.0%} of each such set.",
            f"Take the {_who(row)}: here their share is an estimated {_share(row, 'outside')}.",
        ]
    sentences += [_best(row), *_of_mind(row)]
    return [*sentences, _NO_DISPROOF] if pd.notna(row[OF_MIND]) else sentences


def verdicts(findings: Findings) -> dict[tuple[str, ...], Verdict]:
    is_only_one = len(_inadequate(findings)) == 1
    found = {}
    for _, row in findings.tables["adequacy"].iterrows():
        outside = f"better explain an estimated {_share(row, 'outside')}"
        if pd.isna(row["best_challenger"]):
            sentences = [_NONE_LEFT]
        elif row["subjects"] == 1:
            sentences = [
                "One player is too few for a verdict on adequacy.",
                "The probability that a challenger without theory of mind explains her better is "
                f"{probability(row['followers'])}.",
                *([_best(row)] if pd.notna(row["description"]) else []),
            ]
        elif row["verdict"] == "adequate":
            sentences = [
                "The fitted strategies are adequate as far as was checked: challengers without "
                f"theory of mind {outside}."
            ]
        elif row["verdict"] == "unclear":
            sentences = [
                "It is unclear whether the fitted strategies are adequate: challengers without "
                f"theory of mind {outside}.",
                *([_best(row)] if pd.notna(row["description"]) else []),
                *_of_mind(row),
            ]
        elif is_only_one:
            sentences = ["The fitted strategies are inadequate, as said above."]
        else:
            sentences = [f"Inadequate: challengers {outside}.", _best(row), *_of_mind(row)]
        interval = row[[OF_MIND, f"{OF_MIND}_lower", f"{OF_MIND}_upper"]]
        found[tuple(row[POPULATION])] = Verdict(row["verdict"], sentences, tuple(interval))
    return found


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


def terminal(findings: Findings) -> Iterator[str]:
    # The opening has the first.
    for _, row in _inadequate(findings)[1:].sort_index().iterrows():
        yield f"Inadequate for the {_who(row)}. {_best(row)}"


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
