"""Name the game only where the table shows which it is."""

from dataclasses import replace

import numpy as np

from tomfit.data.cells import in_natural_order
from tomfit.data.drafting.draft import Draft, inline
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import words_in
from tomfit.data.drafting.matching import NO_ROLE, Match, Record, by_name, possible_matches
from tomfit.data.drafting.play import ROLE_WORDS, Play, records_of
from tomfit.data.drafting.recorded_game import as_recorded, payoff_tables, written
from tomfit.data.payoffs import OUTCOME_WORDS
from tomfit.errors import listed
from tomfit.games.catalogue import GAMES
from tomfit.settings.open_choices import OPEN

_PENNIES, _HANDS = GAMES["matching_pennies"], GAMES["rock_paper_scissors"]
_COORDINATION = GAMES["coordination"]
# The payoff check reads these too.
_CHECKED_RESULTS = {*OUTCOME_WORDS, "1", "0", "-1"}


def guess_game(draft: Draft, play: Play, possible_roles: list[str]) -> None:
    guesses = draft.guesses
    role = next(iter(guesses.of("role")), None)
    records = records_of(guesses, play, role)
    matches = _matches(guesses, play, role, records)
    for heading in possible_roles if not role and not matches else []:
        tried = records_of(guesses, play, heading)
        found = _matches(guesses, play, heading, tried)
        if tried and len(found) == 1 and found[0].game is _PENNIES:
            guesses.settle("role", [heading], "the outcomes depend on it")
            role, records, matches = heading, tried, found
            break

    named = _by_words(guesses, play, role)
    payoffs = {heading: record for heading, record in records.items() if record.kind == "payoff"}
    evidence = f"it fits {listed(map(inline, records))}"
    if named and named.meaning in [match.meaning for match in matches]:
        _take(draft, named, evidence if records else "by the names of its actions or roles")
    elif len(matches) == 1 and _show_her_side(play, records) and not named:
        _take(draft, matches[0], evidence)
    elif not matches and (custom := as_recorded(play, payoffs, named)):
        draft.game, draft.doubts["game"] = custom, f"as recorded in {listed(map(inline, payoffs))}"
        if isinstance(custom["actions"], list):
            _drop_role(guesses)
        elif not role:
            draft.data["role"] = NO_ROLE
    else:
        draft.game, draft.doubts["game"] = OPEN, _question(play, records, matches, named)
        if matches and all(_actions_of(match) == _actions_of(matches[0]) for match in matches):
            _map_actions(draft, matches[0], "the same in each game that fits")
    _map_payoff(draft, play, records)


def _role_words(guesses: Guesses, role: str | None, records: dict[str, Record]) -> list[str]:
    own = in_natural_order(guesses.values(role)) if role else [NO_ROLE]
    recorded = (word for record in records.values() for word in record.cells["role"])
    return [*dict.fromkeys([*own, *recorded])]


def _matches(
    guesses: Guesses, play: Play, role: str | None, records: dict[str, Record]
) -> list[Match]:
    """Return a match for each different thing that the table may mean."""
    # With other words for the opponent's moves, nothing says which of them are the same move.
    if len(play.actions) > max(len(set(moves) - {""}) for moves in (play.own, play.other)):
        return []
    roles = _role_words(guesses, role, records)
    found: dict[bytes, Match] = {}
    for match in possible_matches(play.actions, roles, play.partners is not None):
        if all(map(match.agrees_with, records.values())):
            match = replace(
                match, roles={word: match.roles[word] for word in _role_words(guesses, role, {})}
            )
            found.setdefault(match.meaning, match)
    matches = [*found.values()]
    games = {match.game.name for match in matches}
    if _HANDS.name in games:
        # The same moves win in both.
        return [match for match in matches if match.game.name != "mod_3"]
    others = [match for match in matches if match.game is not _COORDINATION]
    if [(match.game, match.roles) for match in others] == [(_PENNIES, {NO_ROLE: 0})]:
        # To gain by a match is also to coordinate.
        coordinating = replace(others[0], game=_COORDINATION)
        return others if _is_a_contest(guesses, play, records) else [*others, coordinating]
    return matches


def _is_a_contest(guesses: Guesses, play: Play, records: dict[str, Record]) -> bool:
    outcomes = [outcome for outcome in play.outcomes if outcome.heading in records]
    if any(not outcome.is_hers or "winner" in words_in(outcome.heading) for outcome in outcomes):
        return True
    other = guesses.of("opponent_action", "previous_opponent_action")
    is_adversary = any(words_in(name) & {"opponent", "computer", "bot", "rival"} for name in other)
    has_losses = any(
        outcome.kind != "payoff" or np.nanmin(outcome.values) < 0 for outcome in outcomes
    )
    return (is_adversary and has_losses) or play.actions == {"heads", "tails"}


def _show_her_side(play: Play, records: dict[str, Record]) -> bool:
    """The opponent's payoffs alone say nothing of hers."""
    outcomes = (outcome for outcome in play.outcomes if outcome.heading in records)
    return any(outcome.is_hers or outcome.kind != "payoff" for outcome in outcomes)


def _by_words(guesses: Guesses, play: Play, role: str | None) -> Match | None:
    """Other games have telling words too, but their payoffs differ from lab to lab."""
    roles = _role_words(guesses, role, {})
    if actions := by_name(play.actions, _HANDS):
        return Match(_HANDS, actions, dict.fromkeys(roles, 0))
    if len(play.actions) == 2 and set(roles) <= set(ROLE_WORDS):
        actions = dict(zip(in_natural_order(play.actions), (0, 1), strict=True))
        return Match(_PENNIES, actions, {word: ROLE_WORDS[word] for word in roles})
    return None


def _take(draft: Draft, match: Match, doubt: str) -> None:
    game = match.game
    draft.game, draft.doubts["game"] = game.name, doubt
    _map_actions(draft, match, doubt)
    roles = {word: game.roles[index] for word, index in match.roles.items()}
    if game.is_symmetric:
        _drop_role(draft.guesses)
    elif "role" not in draft.guesses.columns:
        draft.guess("role", roles[NO_ROLE], doubt)
    elif any(word != role for word, role in roles.items()):
        draft.guess("roles", roles, doubt)


def _actions_of(match: Match) -> dict[str, object]:
    return {word: match.game.seats[0].actions[index] for word, index in match.actions.items()}


def _map_actions(draft: Draft, match: Match, doubt: str) -> None:
    actions = _actions_of(match)
    if any(word != str(action) for word, action in actions.items()):
        draft.guess("actions", actions, f"your word: the game's; {doubt}")


def _drop_role(guesses: Guesses) -> None:
    """A symmetric game needs no roles, unless they say which column has her move."""
    if not guesses.roles_of_actions:
        guesses.columns.pop("role", None)


def _question(
    play: Play, records: dict[str, Record], matches: list[Match], named: Match | None
) -> str:
    actions = inline(in_natural_order(play.actions))
    payoffs = {heading: record for heading, record in records.items() if record.kind == "payoff"}
    shown = listed(map(inline, records))
    if named:
        return f"its words suggest {named.game.name}, but {shown} contradicts them. Which is right?"
    theirs = set(play.other) - {""}
    if theirs and theirs.isdisjoint(play.own) and play.partners is None:
        return (
            f"the two players' moves have different words, {actions}. Give a game, and the action "
            "that each word means in data.actions"
        )
    if not records:
        return (
            f"no column clearly shows who wins with {actions}. Give a game by name, with "
            f"data.actions and data.role if needed, or as {{actions: {actions}, payoffs: ...}}"
        )
    if matches and _show_her_side(play, records):
        games = dict.fromkeys(
            match.game.name
            if match.game.is_symmetric or [*match.roles] != [NO_ROLE]
            else f"{match.game.name} (with data.role: {match.game.roles[match.roles[NO_ROLE]]})"
            for match in matches
        )
        return f"{shown} fits more than one reading, of {listed(games)}. Which was played?"
    if any(record.cells["setting"].nunique() > 1 for record in records.values()):
        return f"{shown} differs by group or condition. Write the game out, with payoffs_by"
    if not _show_her_side(play, records):
        return f"only the opponent's payoffs are recorded. Which game was played with {actions}?"
    for table in payoff_tables(play, payoffs).values():
        game = inline({"actions": [*table.index], "payoffs": written(table)})
        return f"the opponent's payoffs are not recorded. If the game is symmetric, it is {game}"
    return f"{shown} fits no built-in game. Write yours as {{actions: {actions}, payoffs: ...}}"


def _map_payoff(draft: Draft, play: Play, records: dict[str, Record]) -> None:
    """Name the column that `check` holds against the game, whoever chooses that."""
    guesses = draft.guesses
    for outcome in play.outcomes:
        # A flag does not tell a tie from a loss.
        games = [_PENNIES.name] if outcome.kind == "flag" else [_PENNIES.name, _HANDS.name]
        is_legible = guesses.values(outcome.heading) <= _CHECKED_RESULTS
        is_checkable = outcome.kind == "payoff" or (is_legible and draft.game in games)
        if outcome.is_hers and outcome.heading in records and is_checkable:
            return guesses.settle("payoff", [outcome.heading], "it follows from the two moves")
    return None
