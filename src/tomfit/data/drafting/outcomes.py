"""Read what a sample records of each round's outcome: a payoff, or who won."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from tomfit.arrays import Floats
from tomfit.data.cells import BadCell
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import KNOWN, unknown_words, words_in
from tomfit.data.numbers import NumberReader

_RESULTS = {
    **dict.fromkeys(["win", "won", "w", "winner"], 1.0),
    **dict.fromkeys(["tie", "draw", "t", "d", "none", "nobody", "neither"], 0.0),
    **dict.fromkeys(["loss", "lose", "lost", "l", "loser"], -1.0),
}
_FLAGS = {"1": 1.0, "true": 1.0, "yes": 1.0, "0": 0.0, "false": 0.0, "no": 0.0}
_OF_AN_OUTCOME = words.PAYOFF | words.OUTCOME | words.OWN | words.OTHER | words.FILLER
_OF_AN_OUTCOME |= words.ROUND | words.MATCH | {"this", "is"}
# An export may have the odd wrong cell, which the payoff check then names.
_NEARLY_ALL = 0.98


@dataclass(frozen=True)
class Outcome:
    heading: str
    # A result is 1, 0 or -1 for a win, a tie or a loss. A flag is 1 for a win, and otherwise 0.
    kind: Literal["payoff", "result", "flag"]
    # NaN where it is not known.
    values: Floats
    is_hers: bool = True
    # Whether the heading leaves no doubt of whose it is, and that more is better.
    is_clear: bool = True


def outcomes_of(guesses: Guesses, own: np.ndarray, other: np.ndarray) -> list[Outcome]:
    """Return the columns that say how each round ended, given the moves. Payoffs come first."""
    found = []
    for heading in guesses.named(words.PAYOFF | words.OUTCOME, but_not=KNOWN - _OF_AN_OUTCOME):
        if len(guesses.values(heading)) > 1 and (outcome := _read(guesses, heading, own, other)):
            found.append(replace(outcome, is_clear=_is_clear(guesses, heading)))
    return sorted(found, key=lambda outcome: ["payoff", "result", "flag"].index(outcome.kind))


def _is_clear(guesses: Guesses, heading: str) -> bool:
    is_numbered = words_in(heading) & {"first", "second"}
    is_first = any("first" in words_in(action) for action in guesses.of("action"))
    return unknown_words(heading) <= {"who"} and (is_first or not is_numbered)


def _read(guesses: Guesses, heading: str, own: np.ndarray, other: np.ndarray) -> Outcome | None:
    said, texts, cells = words_in(heading), guesses.values(heading), guesses.frame[heading]
    is_hers = not said & words.OTHER

    def mapped(meanings: dict[str, float]) -> Floats:
        return np.array([meanings.get(text, np.nan) for text in cells.cat.categories])[
            cells.cat.codes
        ]

    if "winner" in said and not texts <= set(_RESULTS) - {"d", "t", "l", "w"}:
        return _winner(guesses, heading, own, other)
    if len(texts & set(_RESULTS)) > 1:
        return Outcome(heading, "result", mapped(_RESULTS), is_hers)
    if "win" in said and texts <= set(_FLAGS):
        return Outcome(heading, "flag", mapped(_FLAGS), is_hers)
    try:
        read = NumberReader(texts)
        numbers = mapped({text: read(text) for text in texts})
    except BadCell:
        return _winner(guesses, heading, own, other) if said & words.OUTCOME else None
    if said & words.PAYOFF:
        return Outcome(heading, "payoff", numbers, is_hers)
    # An outcome of 1, 2 or 3 is a code, whose order says nothing.
    is_signed = texts in ({"-1", "1"}, {"-1", "0", "1"})
    if is_signed or texts == {"0", "1"}:
        # With two actions, an outcome of 1 may mean that they coordinated.
        unsigned: Literal["payoff", "flag"] = "flag" if len({*own} - {""}) > 2 else "payoff"
        return Outcome(heading, "result" if is_signed else unsigned, numbers, is_hers)
    return None


def _winner(guesses: Guesses, heading: str, own: np.ndarray, other: np.ndarray) -> Outcome | None:
    """The winner may be given as a side, a subject, a role or an action."""
    cells, texts = np.asarray(guesses.frame[heading]), guesses.values(heading)
    ties = {text for text in texts if _RESULTS.get(text) == 0 and text not in ("t", "d")}
    names = texts - ties
    sides = {
        name: 1.0 if words_in(name) <= words.OWN else -1.0
        for name in names
        if words_in(name) and (words_in(name) <= words.OWN or words_in(name) <= words.OTHER)
    }
    values = np.where(np.isin(cells, [*ties]), 0.0, np.nan)
    if set(sides.values()) == {1, -1} and len(sides) == len(names):
        for name, value in sides.items():
            values[cells == name] = value
        return Outcome(heading, "result", values)
    # A number could be any of those.
    if any(name.isdecimal() for name in names):
        return None
    is_named = np.isin(cells, [*names])
    if names <= set(own) | set(other):
        values[is_named & (own != other)] = np.where(cells == own, 1, -1)[is_named & (own != other)]
        return Outcome(heading, "result", values)
    for hers in [*guesses.of("subject")[-1:], *guesses.named({"role"}), *guesses.of("role")]:
        if names & guesses.values(hers):
            values[is_named] = np.where(cells == np.asarray(guesses.frame[hers]), 1, -1)[is_named]
            return Outcome(heading, "result", values)
    return None


def usual_values(values: Floats, keys: list[np.ndarray]) -> pd.Series | None:
    """Return the value that goes with each combination of keys, if they determine it."""
    known = np.isfinite(values) & np.all([key != "" for key in keys], axis=0)
    if not known.any():
        return None
    counts = pd.DataFrame(dict(enumerate([*keys, values])))[known].value_counts()
    commonest = counts.reset_index(len(keys))
    commonest = commonest[~commonest.index.duplicated()]
    # With about one round of each kind, any column would pass.
    if commonest["count"].sum() < _NEARLY_ALL * known.sum() or known.sum() < 2 * len(commonest):
        return None
    return commonest[len(keys)] if commonest[len(keys)].nunique() > 1 else None


def explains_an_outcome(guesses: Guesses, hers: str, other: np.ndarray) -> bool:
    """Say whether some outcome follows from the two moves, and needs both."""
    own = np.asarray(guesses.frame[hers])
    blocks = guesses.groups(guesses.of("subject", "condition", "block")).astype(str)
    roles = [np.asarray(guesses.frame[heading]) for heading in guesses.named({"role"})[:1]]
    return any(
        usual_values(outcome.values, [own, other, *setting]) is not None
        and usual_values(outcome.values, [own, *setting]) is None
        and usual_values(outcome.values, [other, *setting]) is None
        for outcome in outcomes_of(guesses, own, other)
        for setting in ([], roles, [blocks])
    )
