"""Guess a matrix game, its roles and the rest of its config."""

import re
from difflib import get_close_matches
from itertools import permutations

import pandas as pd

from tomfit.data.cells import in_natural_order
from tomfit.data.drafting.columns import ROLE_WORDS, Guesses, guess_columns, is_placeholder, own_key
from tomfit.data.drafting.sample import Sample
from tomfit.data.drafting.writing import Draft, Trying, inline
from tomfit.data.section import Columns
from tomfit.games.catalogue import GAMES, named_game
from tomfit.games.labels import label_key

_MISSED = re.compile(r"-9+|-1|time.?out|miss(ed|ing)?|none|no.?response|[-.?x]")
_PRACTICE = re.compile(r"practi[cs]e|training|warm.?up|demo")


def draft_matrix_game(sample: Sample, data: dict[str, object]) -> Draft:
    guesses = guess_columns(sample)
    columns = {
        key: headings[0] if len(headings) == 1 else headings
        for key in Columns.model_fields
        if (headings := guesses.columns.get(key))
        if (headings := [heading for heading in headings if not is_placeholder(heading)])
        if list(map(own_key, headings)) != [key]
    }
    # A column named group that turned out to be something else must not be read as one.
    ignored = {"group": None} if "group" in guesses.frame and "group" not in guesses.columns else {}
    draft = Draft(
        data | {"columns": columns | ignored}, "matching_pennies", guesses, dict(guesses.doubts)
    )
    draft.can_fit_opponent = "pair" not in guesses.columns
    _guess_game(draft, guesses)
    _guess_roles(draft, guesses)
    _guess_filter(draft, guesses)
    return draft


def _guess_game(draft: Draft, guesses: Guesses) -> None:
    headings = [
        heading for key in ("action", "opponent_action") for heading in guesses.columns.get(key, [])
    ]
    words = set().union(*map(guesses.values, headings))
    missed = {word for word in words if _MISSED.fullmatch(word)}
    if len(words - missed) == 3:
        moves = pd.concat(guesses.frame[heading] for heading in headings).map(label_key)
        missed |= {word for word in words if word.isdecimal() and (moves == word).mean() < 0.05}
    if missed and len(words - missed) > 1:
        words -= missed
        draft.guess("missing", sorted(missed), "these look like marks of a missed move")
    for game in GAMES.values():
        if words == {label_key(action) for seat in game.seats for action in seat.actions}:
            draft.game, draft.doubts["game"] = game.name, "by its actions"
            return
    if len(words) > 2:
        draft.game = "rock_paper_scissors" if len(words) == 3 else f"mod_{len(words)}"
    draft.doubts["game"] = "by the number of actions"
    actions = named_game(draft.game).seats[0].actions
    by_name = {label_key(action): action for action in actions}
    close = {
        word: [name for name in by_name if name.startswith(word)]
        or get_close_matches(word, by_name, 1)
        for word in in_natural_order(words)
    }
    meanings = {word: by_name[names[0]] for word, names in close.items() if names}
    if len(set(meanings.values())) < len(words) or any(word.isdecimal() for word in words):
        meanings = dict(zip(close, actions, strict=False))
    if any(word != label_key(action) for word, action in meanings.items()):
        draft.guess("actions", meanings, "your word: the game's")


def _guess_roles(draft: Draft, guesses: Guesses) -> None:
    game = named_game(draft.game)
    roles = game.roles
    if "role" in guesses.columns and not game.is_symmetric:
        words = in_natural_order(guesses.values(guesses.columns["role"][0]))
        if not set(words) <= set(roles):
            meanings = dict(zip(words, roles, strict=False))
            if all(ROLE_WORDS.get(word) in roles for word in words):
                meanings = {word: ROLE_WORDS[word] for word in words}
            draft.guess("roles", meanings, "CHECK THIS: swapped roles reverse every conclusion")
    elif "role" in guesses.columns:
        assert isinstance(draft.data["columns"], dict)
        draft.data["columns"]["role"], draft.doubts["role"] = None, "the game is symmetric"
    elif not game.is_symmetric:
        draft.guess("role", roles[0], f"CHECK THIS: or {roles[1]}, which reverses every conclusion")


def _guess_filter(draft: Draft, guesses: Guesses) -> None:
    for heading in guesses.frame:
        values = guesses.values(heading)
        marks = values & {"1", "true", "yes"} if _PRACTICE.search(heading.casefold()) else set()
        marks |= set(filter(_PRACTICE.fullmatch, values))
        if marks and marks != values:
            draft.guess("drop", {heading: sorted(marks)}, "these look like practice rounds")
            return


def confirm_by_payoffs(draft: Draft, problem_with: Trying) -> str | None:
    """Map a payoff column that fits under some reading of the roles, or say why none does."""
    guesses = draft.guesses
    columns, roles = draft.data["columns"], draft.data.get("roles")
    assert isinstance(columns, dict)
    names = named_game(draft.game).roles
    options: list[dict[str, object]] = [{}]
    if isinstance(roles, dict):
        options = [
            {"roles": dict(zip(roles, order, strict=False))} for order in permutations(names)
        ]
    elif "role" in draft.data:
        options = [{"role": role} for role in names]
    problems = []
    for heading in guesses.by_name("payoff", lambda one: len(guesses.values(one)) > 1)[:2]:
        for option in options:
            data = draft.data | option | {"columns": columns | {"payoff": heading}}
            problems.append(problem_with(data))
            if problems[-1] is None:
                draft.data = data
                draft.doubts["payoff"] = "by its name; it must be the subject's, not the opponent's"
                draft.doubts |= {key: f"it fits {inline(heading)}" for key in option}
                return None
    return f"No payoff column is mapped, since none fits.\n{problems[0]}" if problems else None
