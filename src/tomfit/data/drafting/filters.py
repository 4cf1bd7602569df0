"""Find the rows that are no rounds of the game: practice, instructions and pauses."""

import re

import numpy as np

from tomfit.arrays import Flags
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import words_in

_PRACTICE = re.compile(
    r"(?!post|after|pre|before|no)(.*[\W_])?(practi[cs]e|training|warm.?up|demo)([\W_\d].*)?"
)
_KIND_OF_ROW = {"type", "task", "phase", "part", "event", "screen", "routine", "name", "sender"}
_KIND_OF_ROW |= {"tag", "label", "stage", "section", "stimulus"}
_MOST_KINDS = 30
_NO_MOVE = words.TIME | words.PREVIOUS | words.DERIVED | words.BELIEF | words.PAYOFF


def practice_marks(guesses: Guesses, subject: list[str]) -> dict[str, list[str]]:
    """Return the column and its values that mark practice rounds, if some do."""
    people = guesses.groups(subject)
    for heading in guesses.frame:
        values = guesses.values(heading)
        marks = set(filter(_PRACTICE.fullmatch, values))
        if words_in(heading) & words.PRACTICE and len(values) <= 2:
            marks |= values & {"1", "true", "yes"}
        is_marked = np.asarray(guesses.frame[heading].isin(marks))
        # What covers all of a subject's rounds is a treatment, or says that she passed.
        if is_marked.any() and np.isin(people[is_marked], people[~is_marked]).mean() > 0.8:
            return {heading: sorted(marks)}
    # z-Tree numbers its trial periods up to 0.
    if "ztree.session" in guesses.frame and "Period" in guesses.frame:
        periods = guesses.values("Period")
        if marks := {period for period in periods if re.fullmatch(r"0|-\d+", period)}:
            return {"Period": sorted(marks)}
    return {}


def witness_of_play(guesses: Guesses) -> str | None:
    """Return a column that is filled in a round. Keys are pressed at other times too."""
    moves = guesses.named(words.MOVE, but_not=_NO_MOVE)
    others = [heading for heading in moves if words_in(heading) & words.OTHER]
    return max(others or moves, key=lambda heading: guesses.filled(heading).sum(), default=None)


def kinds_of_play(guesses: Guesses, is_played: Flags) -> dict[str, list[str]]:
    """Return the column and its values that tell the rounds from other screens, if one does."""
    options = []
    for heading in guesses.named(_KIND_OF_ROW, but_not=words.SUBJECT | words.OTHER):
        cells = guesses.frame[heading]
        kinds = sorted(cells[is_played].unique())
        kept = np.asarray(cells.isin(kinds))
        if not kept.all() and len(kinds) <= _MOST_KINDS:
            options.append((kept.sum(), len(kinds), heading, kinds))
    if not options:
        return {}
    *_, heading, kinds = min(options)
    return {heading: kinds}
