"""Guess which column is which, from headings and values."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

import pandas as pd

from tomfit.data.drafting.sample import Sample
from tomfit.data.formats.sheet import heading_key
from tomfit.data.section import ROUND, Columns
from tomfit.games.labels import label_key

# Likelier words come first.
_WORDS = {
    "subject": "subject participant subj sub pp pid code id player name",
    "round": "round trial period step t",
    "action": "action decision choice move response chosen choose play hand",
    "role": "role side type position",
    "pair": "pair dyad couple match team group",
    "payoff": "payoff reward points outcome score earnings",
    "condition": "condition treatment level stage opponent task context phase",
    "block": "block run session game supergame part framing",
}
_THE_OTHER = {"opponent", "opp", "op", "other", "partner", "computer", "bot", "tom", "cpu", "p2"}
_NO_MOVE = {"role", "id", "payoff", "time", "rt", "latency", "onset", "correct"}
# The paper's names for the roles of matching pennies.
ROLE_WORDS = {
    **dict.fromkeys(["matcher", "seeker", "receiver"], "matcher"),
    **dict.fromkeys(["mismatcher", "hider", "sender"], "mismatcher"),
}
_MOST_ACTIONS = 30
_MOST_LEVELS = 50


@dataclass
class Guesses:
    frame: pd.DataFrame
    columns: dict[str, list[str]] = field(default_factory=dict)
    # Why a key's choice is only a guess.
    doubts: dict[str, str] = field(default_factory=dict)

    def values(self, heading: str) -> set[str]:
        return {label_key(text) for text in self.frame[heading].unique() if text}

    @property
    def unused(self) -> list[str]:
        taken = {heading for some in self.columns.values() for heading in some}
        return [
            heading
            for heading in self.frame
            if heading not in taken and not is_placeholder(heading)
        ]

    def settle(self, key: str, headings: list[str], doubt: str) -> None:
        if headings and key not in self.columns:
            self.columns[key], self.doubts[key] = headings, doubt

    def by_name(self, key: str, is_fit: Callable[[str], bool]) -> list[str]:
        """Return the fit columns whose headings suggest the key, best first."""
        hints = _WORDS[key].split()

        def rank(heading: str) -> tuple[bool, int, int]:
            words = words_in(heading)
            best = min(hints.index(word) for word in words & set(hints))
            return bool(words & _THE_OTHER) and key != "condition", best, len(words)

        named = [heading for heading in self.unused if words_in(heading) & set(hints)]
        return sorted(filter(is_fit, named), key=rank)


def guess_columns(sample: Sample) -> Guesses:
    guesses, frame = Guesses(sample.frame), sample.frame
    own_keys = Columns().headings()
    for heading in frame:
        if (key := own_key(heading)) in own_keys:
            guesses.columns[key] = [heading]
    for key in ("subject", "block"):
        if f"{{{key}}}" in frame:
            guesses.settle(key, [f"{{{key}}}"], "the parts of the files' names that vary")
    if sample.is_wide:
        _take_otree_columns(guesses)

    def is_whole(heading: str) -> bool:
        values = guesses.values(heading)
        return len(values) > 1 and all(value.lstrip("-").isdecimal() for value in values)

    guesses.settle("round", guesses.by_name("round", is_whole)[:1], "by its name")
    _guess_moves(guesses)
    people = guesses.by_name("subject", lambda one: (frame[one] != "").mean() > 0.9)
    people.sort(key=lambda one: frame[one].nunique() == 1)
    guesses.settle("subject", people[:1], "by its name")

    def has_role_words(heading: str) -> bool:
        return bool(guesses.values(heading)) and guesses.values(heading) <= set(ROLE_WORDS)

    roles = guesses.by_name(
        "role", lambda one: len(guesses.values(one)) == 2 or has_role_words(one)
    )
    roles += [
        heading
        for heading in guesses.unused
        if heading.endswith("id_in_group") and "pair" in guesses.columns
    ]
    guesses.settle("role", roles[:1], "by its name and its two values")
    if "opponent_action" not in guesses.columns:
        pairs = guesses.by_name("pair", lambda one: bool(guesses.values(one)))
        if not pairs and "pair" not in guesses.columns:
            pairs = guesses.columns.pop("group", [])
        guesses.settle("pair", pairs[:1], "no column seems to hold the opponent's move")
    if {"subject", "round"} <= set(guesses.columns):
        _guess_blocks(guesses)
    return guesses


def own_key(heading: str) -> str:
    return heading_key(heading).replace(" ", "_")


def is_placeholder(heading: str) -> bool:
    """Say whether a column of the sample came from the files' names, or from a wide header."""
    return bool(re.fullmatch(r"\{\w+\}", heading))


def words_in(heading: str) -> set[str]:
    own_part = heading.rsplit(f"{ROUND}.", 1)[-1]
    return set(re.split(r"[\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", own_part).casefold()))


def _take_otree_columns(guesses: Guesses) -> None:
    """oTree's own columns need no guess."""
    guesses.columns["round"] = [ROUND]
    if "participant.code" in guesses.frame:
        guesses.columns["subject"] = ["participant.code"]
    pairs = [heading for heading in guesses.unused if heading.endswith("group.id_in_subsession")]
    players = [heading for heading in guesses.unused if heading.endswith("player.id_in_group")]
    if pairs and players and guesses.values(players[0]) == {"1", "2"}:
        guesses.columns["pair"] = [
            *(["session.code"] * ("session.code" in guesses.frame)),
            pairs[0],
        ]


def _guess_moves(guesses: Guesses) -> None:
    """The two players' moves are columns with the same few values."""

    def is_move(heading: str) -> bool:
        return (
            2 <= len(guesses.values(heading)) <= _MOST_ACTIONS and not words_in(heading) & _NO_MOVE
        )

    guesses.settle("action", guesses.by_name("action", is_move)[:1], "by its name")
    own_fields = [
        heading for heading in guesses.unused if f"{ROUND}.player." in heading and is_move(heading)
    ]
    guesses.settle("action", own_fields[:1], "the first of the player's fields with few values")
    if "opponent_action" in guesses.columns or "pair" in guesses.columns:
        return
    twins = combinations(filter(is_move, guesses.unused), 2)
    alike = [one for one, other in twins if guesses.values(one) == guesses.values(other)]
    guesses.settle("action", alike[:1], "another column has the same values")
    for action in guesses.columns.get("action", []):
        ranks = {
            heading: _likeness(guesses, heading, action)
            for heading in filter(is_move, guesses.unused)
        }
        best = sorted((heading for heading in ranks if ranks[heading] > 1), key=ranks.__getitem__)[
            -1:
        ]
        guesses.settle("opponent_action", best, "its values or name resemble the action's")


def _likeness(guesses: Guesses, heading: str, action: str) -> int:
    words = words_in(heading)
    by_name = sum(bool(words & some) for some in (set(_WORDS["action"].split()), _THE_OTHER))
    return by_name + 2 * (guesses.values(heading) == guesses.values(action))


def _guess_blocks(guesses: Guesses) -> None:
    """Find a condition, and the fewest columns that give a block distinct rounds and one role."""
    frame = guesses.frame
    changes = {
        heading: (frame[heading] != frame[heading].shift()).mean() for heading in guesses.unused
    }
    levelled = [
        heading
        for heading in changes
        if 2 <= frame[heading].nunique() <= _MOST_LEVELS and "round" not in words_in(heading)
    ]
    (subject,) = guesses.columns["subject"]
    for heading in guesses.by_name("condition", levelled.__contains__)[:1]:
        if frame.groupby(subject)[heading].nunique().max() > 1:
            guesses.settle("condition", [heading], "each is fitted apart; or list it under block")
        else:
            guesses.settle("group", [heading], "it differs only between subjects")
    block = [
        heading
        for key in ("subject", "condition", "block")
        for heading in guesses.columns.get(key, [])
    ]
    roles = guesses.columns.get("role", [])

    def suffices(more: list[str]) -> bool:
        with_role = frame.loc[(frame[roles] != "").all(axis=1), [*block, *more, *roles]]
        mixed = with_role.loc[:, ~with_role.columns.duplicated()].drop_duplicates()
        repeated = frame.duplicated(block + more + guesses.columns["round"])
        return not repeated.any() and not mixed.duplicated(block + more).any()

    # What marks a block seldom changes from one row to the next.
    steady = sorted(set(levelled) & set(guesses.unused), key=lambda one: (changes[one], one))
    candidates = [*dict.fromkeys(guesses.by_name("block", steady.__contains__) + steady)][:8]
    sets = (list(some) for size in range(4) for some in combinations(candidates, size))
    if found := next(filter(suffices, sets), []):
        found += guesses.columns.pop("block", [])
        guesses.settle("block", found, "learning restarts when it changes")
