"""The moves, roles and outcomes of a sample's rounds, once its columns are chosen."""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Integers
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import unknown_words, words_in
from tomfit.data.drafting.matching import NO_ROLE, OTHER_ROLE, Record
from tomfit.data.drafting.missed import missed_marks
from tomfit.data.drafting.outcomes import Outcome, outcomes_of, usual_values
from tomfit.data.drafting.pairing import is_place_in_pair, next_rows, partners

# The usual names for the roles of matching pennies.
ROLE_WORDS = {"matcher": 0, "seeker": 0, "seek": 0, "mismatcher": 1, "hider": 1, "hide": 1}


@dataclass(frozen=True)
class Play:
    # Words, with "" for a missed move.
    own: np.ndarray
    other: np.ndarray
    missed: set[str]
    outcomes: list[Outcome]
    # Each row's partner's row, where each player has her own.
    partners: Integers | None

    @property
    def actions(self) -> set[str]:
        return {*self.own, *self.other} - {""}


def play_in(guesses: Guesses) -> Play | None:
    if "action" not in guesses.columns:
        return None
    frame, rows = guesses.frame, None
    own, *second = (np.asarray(frame[heading]) for heading in guesses.of("action"))
    other = None
    if guesses.roles_of_actions:
        is_first = np.asarray(frame[guesses.of("role")[0]] == guesses.roles_of_actions[0])
        own, other = np.where(is_first, own, second[0]), np.where(is_first, second[0], own)
    elif second:
        own = np.where(own == "", second[0], own)
    if "pair" in guesses.columns:
        rows = partners(guesses, guesses.of("pair"))
        other = np.append(own, "")[rows]
    for heading in guesses.of("opponent_action"):
        other = np.asarray(frame[heading])
    for heading in guesses.of("previous_opponent_action"):
        other = np.append(np.asarray(frame[heading]), "")[next_rows(guesses)]
    if other is None:
        return None
    missed = missed_marks(guesses, own, other)
    own, other = (np.where(np.isin(moves, [*missed]), "", moves) for moves in (own, other))
    return Play(own, other, missed, outcomes_of(guesses, own, other), rows)


def guess_role(guesses: Guesses, play: Play | None) -> list[str]:
    """Settle the column of roles if a heading or its words show it. Return others that might be."""
    used = guesses.of("subject")[-1:] + guesses.of("action", "opponent_action", "round")
    found = [
        heading
        for heading in guesses.frame
        if heading not in used and 1 <= len(guesses.values(heading)) <= 2
        if not words_in(heading) & (words.OTHER | words.PREVIOUS | words.OUTCOME | words.PAYOFF)
    ]
    plain = words.ROLE | words.OWN | words.IDENTIFIER | words.NUMBER
    named = [
        heading for heading in found if "role" in words_in(heading) and words_in(heading) <= plain
    ]
    # "agent_role" may be anyone's.
    found = [name for name in found if not ("role" in words_in(name) and unknown_words(name))]
    named += [heading for heading in found if guesses.values(heading) <= set(ROLE_WORDS)]
    rest = [heading for heading in found if len(guesses.values(heading)) == 2]
    if play and play.partners is not None:
        rest = [
            heading for heading in rest if _tells_partners_apart(guesses, heading, play.partners)
        ]
        named += [name for name in rest if is_place_in_pair(name) or words_in(name) <= plain]
    guesses.settle("role", named[:1], "by its name and its values")
    return sorted(rest, key=lambda heading: not words_in(heading) & words.ROLE)


def _tells_partners_apart(guesses: Guesses, heading: str, rows: Integers) -> bool:
    codes = guesses.groups([heading])
    return bool((codes != codes[rows])[rows >= 0].all())


def records_of(guesses: Guesses, play: Play, role: str | None) -> dict[str, Record]:
    """Return the outcomes that follow from the moves and a column of roles, by heading."""
    count = len(play.own)
    roles = np.asarray(guesses.frame[role]) if role else np.full(count, NO_ROLE)
    names = sorted(set(roles) - {""})
    others = np.select([roles == names[0]], [names[-1] if len(names) > 1 else OTHER_ROLE], names[0])
    settings = [np.full(count, "all"), guesses.groups(guesses.of("group", "condition")).astype(str)]
    records = {}
    for outcome in (outcome for outcome in play.outcomes if outcome.is_clear):
        seen = [roles, play.own, play.other] if outcome.is_hers else [others, play.other, play.own]
        if not outcome.is_hers and play.partners is not None:
            continue
        for setting in settings:
            values = usual_values(outcome.values, [setting, *seen])
            if values is not None:
                cells = values.reset_index().set_axis(_CELLS, axis=1)
                records[outcome.heading] = Record(outcome.kind, cells)
                break
    return records


_CELLS = ["setting", "role", "own", "other", "value"]
