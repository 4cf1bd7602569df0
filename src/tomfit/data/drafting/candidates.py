"""The columns that might hold the subject, the round or the block, the likelier first."""

from collections.abc import Sequence

import numpy as np

from tomfit.arrays import Flags, Floats
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses, is_placeholder
from tomfit.data.drafting.headings import KNOWN, unknown_words, words_in
from tomfit.data.drafting.regularity import whole_numbers
from tomfit.data.section import ROUND

_MEASURES = words.PAYOFF | words.OUTCOME | words.BELIEF | words.PERSONAL | words.PREVIOUS
_MEASURES |= {"left"} | (words.TIME - {"date"}) | (words.DERIVED - {"total", "is"})
_OF_A_SUBJECT = words.OWN | words.IDENTIFIER | words.NUMBER | words.FILLER
OF_A_BLOCK = words.BLOCK | words.MATCH | words.CONDITION | words.SETTING | words.SITE | words.GROUP
_MOST_CANDIDATES = 7
_MOVES_ALONE = [{word} for word in words.MOVE]
IN_FILE_NAMES = "{subject}"


def _is_label(guesses: Guesses, heading: str, is_played: Flags) -> bool:
    filled = guesses.filled(heading)[is_played]
    return filled.mean() > 0.95 and len(guesses.values(heading)) <= max(len(filled) / 1.25, 1)


def subject_rank(heading: str) -> int:
    """Rank from 4 for "subject" and 3 for "id", to 1 for unknown words and 0 for a file's name."""
    found = words_in(heading)
    if is_placeholder(heading):
        return 0
    if unknown_words(heading) or found <= words.NUMBER:
        return 2 if found & words.SUBJECT and found & words.IDENTIFIER else 1
    return 4 if found & words.SUBJECT else 3


def likeliest_subject(guesses: Guesses) -> list[str]:
    """Go by the headings alone, before the rows are known that must give a regular design."""
    return (
        guesses.of("subject")
        or subject_columns(guesses, np.ones(len(guesses.frame), dtype=bool))[:1]
    )


def subject_columns(guesses: Guesses, is_played: Flags) -> list[str]:
    hints = words.SUBJECT | words.IDENTIFIER | {"player"}
    named = guesses.named(hints, but_not=KNOWN - _OF_A_SUBJECT)
    named += [IN_FILE_NAMES] if IN_FILE_NAMES in guesses.frame else []
    found = [heading for heading in named if _is_label(guesses, heading, is_played)]
    # One that never changes may name the experimenter, or z-Tree's table.
    alone = [heading for heading in found if subject_rank(heading) > 1]
    found = [heading for heading in found if len(guesses.values(heading)) > 1] or alone
    if all(subject_rank(heading) == 1 for heading in found):
        # Without a telling heading, any column may hold the subject.
        found += [
            heading
            for heading in guesses.unused
            if words_in(heading) & KNOWN <= words.NUMBER and _is_label(guesses, heading, is_played)
            if len(guesses.values(heading)) > 1
        ]
    # A code keeps her real name out of the results.
    found.sort(key=lambda name: (-subject_rank(name), bool(words_in(name) & {"name", "label"})))
    return found[: 2 * _MOST_CANDIDATES]


def round_rank(heading: str) -> int:
    """Rank 2 for "trial", 1 for a word such as "game", which may be a block, and otherwise 0."""
    found = words_in(heading)
    if heading == ROUND or (found & words.ROUND and "id" not in found):
        return 2
    return int(bool(found & words.MATCH) and "id" not in found)


def round_columns(guesses: Guesses, is_played: Flags) -> dict[str, Floats]:
    """Return the columns that might number the rounds."""
    found = {}
    for heading in [ROUND] if ROUND in guesses.frame else guesses.unused:
        said = words_in(heading)
        is_another = said & (KNOWN - words.NUMBER - words.MATCH - words.MOVE - {"id"})
        is_out = said & (_MEASURES | words.PRACTICE | words.OTHER | {"type"})
        # PsychoPy has several counters for each loop, of which thisN is the round.
        is_twin = heading.endswith((".thisRepN", ".thisTrialN", ".thisIndex"))
        is_twin &= f"{heading.rsplit('.', 1)[0]}.thisN" in guesses.frame
        if is_out or is_twin or (is_another and not said & words.ROUND):
            continue
        rounds = whole_numbers(guesses, heading)
        distinct = len(guesses.values(heading))
        is_row_number = distinct == len(guesses.frame) and not round_rank(heading)
        if rounds is None or distinct < 2 or is_row_number:
            continue
        if guesses.filled(heading)[is_played].mean() > 0.5:
            found[heading] = rounds
    ranked = sorted(found, key=round_rank, reverse=True)
    return {heading: found[heading] for heading in ranked[: 2 * _MOST_CANDIDATES]}


def block_columns(
    guesses: Guesses, is_played: Flags, subject: str, counter: str, people: Sequence[str]
) -> list[str]:
    """Return the columns that might tell a subject's blocks apart, the likelier first."""

    def rank(heading: str) -> tuple[int, float]:
        found, codes = words_in(heading), guesses.groups([heading])
        tiers = [words.BLOCK, words.MATCH, OF_A_BLOCK, words.ROUND]
        tier = next((at for at, some in enumerate(tiers) if found & some), len(tiers))
        # What marks a block seldom changes from one row to the next.
        return tier, float((np.diff(codes) != 0).mean())

    others = [heading for heading in people if subject_rank(heading) > 1]
    found = [
        heading
        for heading in guesses.frame
        if heading not in (subject, counter, ROUND, *others)
        if not words_in(heading) & _MEASURES and words_in(heading) & KNOWN not in _MOVES_ALONE
        if _is_label(guesses, heading, is_played) and guesses.varies_within(heading, [subject])
    ]
    return sorted(found, key=rank)[:_MOST_CANDIDATES]
