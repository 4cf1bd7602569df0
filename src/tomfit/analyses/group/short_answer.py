"""Group inference in the few sentences that open the report and end the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.analyses.group.answer import HARDLY_WIDER, group_verdict, says_little
from tomfit.analyses.group.standings import Standing, explained, standings
from tomfit.analyses.group.summary import exact
from tomfit.report.phrases import among, estimate, percent, percent_range, where

# A side with more sets of players than this is summed up.
MOST_IN_FULL = 2
_MOST_LEADERS = 2


def paragraphs(findings: Findings) -> Iterator[list[str]]:
    if len(findings.config.names) == 1:
        yield [f"Only {findings.config.names[0]} was fitted, so no strategies were compared."]
        return
    every = standings(findings)
    first = [standing for standing in every if standing.player == every[0].player]
    others = [standing for standing in every if standing.player != every[0].player]
    named: set[str] = set()
    if len(first) <= MOST_IN_FULL:
        for standing in first:
            yield [*_in_full(standing, first, findings, named)]
    else:
        yield [*_leaders(first, findings, named), *_range_of_mind(first), *_at_chance(first)]
    yield [*_groups(findings, first), *_conditions(findings, first)]
    if len(others) == 1:
        yield [*_in_full(others[0], others, findings, named)]
    elif others:
        yield [*_leaders(others, findings, named)]


def hedges(findings: Findings) -> Iterator[str]:
    """Say what could make those sentences untrue."""
    tables, every = findings.tables, standings(findings)
    if any(standing.count > 1 and len(standing.ranked) > 1 for standing in every):
        yield "The shares are estimates for the population that the players came from."
    if fragile := [each.key for each in every if each.has_leader and each.is_fragile]:
        who = among(fragile, [standing.key for standing in every])
        yield f"Other ways of scoring can change the leader among {who}."
    shares = pd.concat(
        [
            *(standing.ranked.head(1) for standing in every),
            *(standing.family_of_mind for standing in every),
            tables["persistence"],
        ]
    )
    partnered = shares[shares["pairs"].astype(float) < shares["subjects"]]
    if not (partnered["widening"] < HARDLY_WIDER).all():
        yield "Partners are not independent, so the intervals may be too narrow."
    if not (shares["converged"].all() and exact(tables["group_contrasts"])["converged"].all()):
        yield "Some of these estimates did not converge, so they are rough."
    if not findings.verdicts:
        yield "An unfitted strategy may describe the players better."


def _name(strategy: str, findings: Findings, named: set[str]) -> str:
    """Explain a strategy the first time that it is named."""
    if strategy in named:
        return strategy
    named.add(strategy)
    return explained(strategy, findings)


def _in_full(
    standing: Standing, side: Sequence[Standing], findings: Findings, named: set[str]
) -> Iterator[str]:
    place = where([standing.key], [other.key for other in side])
    if standing.count == 1:
        fit = standing.fits.iloc[0]
        who = f"the only {standing.player}{place}"
        if fit["verdict"] == "at_chance":
            yield f"No fitted strategy clearly beats chance for {who}."
            return
        tie = f", but {fit['runner_up']} does almost as well" if fit["verdict"] == "tied" else ""
        yield f"The best fit to {who} is {_name(fit['strategy'], findings, named)}{tie}."
        return
    who = f"Among the {standing.count:,} {standing.player}s{place}"
    if standing.adequacy == "inadequate" and standing.of_mind:  # Its leader would be misquoted.
        share = estimate(*standing.of_mind)
        yield f"{who}, allowing for habits, an estimated {share} use theory of mind."
        return
    leader = _name(standing.first["strategy"], findings, named)
    share = percent(standing.first["frequency"])
    if standing.adequacy == "inadequate":
        yield f"{who}, {leader} is only the least bad of the fitted strategies."
    elif not standing.has_leader:
        yield f"{who}, no strategy clearly leads; first comes {leader}, at about {share}."
    elif standing.is_doubted:
        leads = "leads" if standing.lead == "clear" else "probably leads"
        yield f"{who}, {leader} {leads} the fitted strategies, at about {share}."
    else:
        surely = "clearly" if standing.lead == "clear" else "probably"
        yield f"{who}, the most common strategy is {surely} {leader}, at about {share}."
    if standing.is_alone:
        yield "They played alone, where theory of mind cannot show."
    elif standing.of_mind:
        premise = "Allowing for habits, an" if standing.is_doubted else "An"
        yield f"{premise} estimated {estimate(*standing.of_mind)} use theory of mind."
    if standing.is_mostly_at_chance:
        yield f"For {standing.at_chance:,} of them, no fitted strategy clearly beats chance."


def _at_chance(side: Sequence[Standing]) -> Iterator[str]:
    if guessing := [standing.key for standing in side if standing.is_mostly_at_chance]:
        who = among(guessing, [standing.key for standing in side])
        yield f"For most of {who}, no fitted strategy clearly beats chance."


def _leaders(side: Sequence[Standing], findings: Findings, named: set[str]) -> Iterator[str]:
    keys = [standing.key for standing in side]
    led = [standing for standing in side if standing.has_leader]
    if not led:
        if judged := [standing.key for standing in side if standing.adequacy != "inadequate"]:
            yield f"Among {among(judged, keys)}, no strategy clearly leads."
        return
    counts = Counter(standing.first["strategy"] for standing in led)
    (first, first_place), *rest = (
        (
            _name(strategy, findings, named),
            where([each.key for each in led if each.first["strategy"] == strategy], keys),
        )
        for strategy, _ in counts.most_common(_MOST_LEADERS)
    )
    surely = "clearly" if all(standing.lead == "clear" for standing in led) else "probably"
    leads = f"{surely} leads"
    if any(standing.is_doubted for standing in led):
        leads = "probably leads the fitted strategies"
    others = "".join(f", and {name}{place}" for name, place in rest)
    yield f"Among the {side[0].player}s, {first} {leads}{first_place}{others}."
    if len(counts) > _MOST_LEADERS:
        yield "Others lead elsewhere."


def _range_of_mind(side: Sequence[Standing]) -> Iterator[str]:
    keys = [standing.key for standing in side]
    known = [standing for standing in side if standing.of_mind and standing.count > 1]
    if not known:
        return
    ranked = sorted(known, key=lambda standing: standing.of_mind)
    least, most = (
        f"{estimate(*standing.of_mind)}{where([standing.key], keys)}"
        for standing in (ranked[0], ranked[-1])
    )
    span = f"is {least}" if len(known) == 1 else f"runs from {least} to {most}"
    the = "The"
    if all(standing.is_doubted for standing in known):
        the = "Allowing for habits, the"
    elif any(standing.is_doubted for standing in known):
        the = "Allowing for habits where in doubt, the"
    yield f"{the} estimated share of {side[0].player}s who use theory of mind {span}."
    if alone := [standing.key for standing in side if standing.is_alone]:
        yield f"They played alone{where(alone, keys)}, where theory of mind cannot show."


def _with_premise(clause: str, side: Sequence[Standing]) -> str:
    if any(standing.is_doubted for standing in side):
        return f"By the fitted strategies alone, {clause}."
    return f"{clause[0].upper()}{clause[1:]}."


def _groups(findings: Findings, side: Sequence[Standing]) -> Iterator[str]:
    player, rows = side[0].player, exact(findings.tables["group_contrasts"])
    # The first row of each condition compares all its groups.
    rows = rows[rows["player"] == player].drop_duplicates("condition")
    verdicts = [group_verdict(same) for same in rows["probability_same"]]
    if not verdicts:
        return
    verdict = next(word for word in ("differ", *verdicts) if word in verdicts)
    if verdict != "differ" and len(set(verdicts)) > 1:
        verdict = "may or may not differ"
    clause = f"the groups of {player}s {verdict} in their mix of strategies"
    if verdict == "differ" and len(verdicts) > 1:
        clause += f" in {verdicts.count(verdict):,} of {len(verdicts):,} conditions"
    yield _with_premise(clause, side)


def _conditions(findings: Findings, side: Sequence[Standing]) -> Iterator[str]:
    player, rows = side[0].player, findings.tables["persistence"]
    rows = rows[rows["player"] == player]
    if rows.empty:
        return
    known, keep = rows[~says_little(rows)], "keep their strategy between conditions"
    if known.empty:
        yield f"The moves say little of whether {player}s {keep}."
        return
    share = estimate(*known[["persistence", "lower", "upper"]].iloc[0])
    if len(known) > 1:
        ends = f"{percent(known['lower'].min())} to {percent(known['upper'].max())}"
        share = f"{percent_range(known['persistence'])} (90% intervals within {ends})"
    rest = ", where the moves can tell" if len(known) < len(rows) else ""
    yield _with_premise(f"an estimated {share} of {player}s {keep}, beyond chance{rest}", side)
