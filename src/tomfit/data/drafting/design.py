"""Choose the columns of the subject, the round and the block, which must give a regular design."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from tomfit.arrays import Flags, Floats
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses, is_placeholder
from tomfit.data.drafting.headings import KNOWN, unknown_words, words_in
from tomfit.data.drafting.regularity import Design, regular_design, whole_numbers
from tomfit.data.section import ROUND

_MEASURES = words.PAYOFF | words.OUTCOME | words.BELIEF | words.PERSONAL | words.PREVIOUS
_MEASURES |= {"left"} | (words.TIME - {"date"}) | (words.DERIVED - {"total", "is"})
_OF_A_SUBJECT = words.OWN | words.IDENTIFIER | words.NUMBER | words.FILLER
_OF_A_BLOCK = words.BLOCK | words.MATCH | words.CONDITION | words.SETTING | words.SITE | words.GROUP
_MOST_CANDIDATES = 7
_MOST_BLOCK_COLUMNS = 3
IN_FILE_NAMES = "{subject}"


def guess_design(guesses: Guesses, is_played: Flags) -> None:
    counters = _counters(guesses, is_played)
    people = guesses.of("subject") or _people(guesses, is_played)
    designs = []
    for subject in people:
        for counter, rounds in counters.items():
            markers = _markers(guesses, is_played & ~np.isnan(rounds), subject, counter, people)
            designs += _first_regular(guesses, subject, markers, counter, rounds)
    designs = [design for design in designs if design.counts_up or _round_rank(design.round)]
    if designs:
        _choose(guesses, designs)
    else:
        _by_headings_alone(guesses, people, [*counters])


def _is_label(guesses: Guesses, heading: str, is_played: Flags) -> bool:
    filled = guesses.filled(heading)[is_played]
    return filled.mean() > 0.95 and len(guesses.values(heading)) <= max(len(filled) / 1.25, 1)


def _subject_rank(heading: str) -> int:
    found = words_in(heading)
    if is_placeholder(heading):
        return 0
    if unknown_words(heading) or found <= words.NUMBER:
        return 2 if found & words.SUBJECT and found & words.IDENTIFIER else 1
    return 4 if found & words.SUBJECT else 3


def likeliest_subject(guesses: Guesses) -> list[str]:
    """Go by the headings alone, before the rows are known that must give a regular design."""
    return guesses.of("subject") or _people(guesses, np.ones(len(guesses.frame), dtype=bool))[:1]


def _people(guesses: Guesses, is_played: Flags) -> list[str]:
    hints = words.SUBJECT | words.IDENTIFIER | {"player"}
    named = guesses.named(hints, but_not=KNOWN - _OF_A_SUBJECT)
    named += [IN_FILE_NAMES] if IN_FILE_NAMES in guesses.frame else []
    found = [heading for heading in named if _is_label(guesses, heading, is_played)]
    # One that never changes may name the experimenter, or z-Tree's table.
    alone = [heading for heading in found if _subject_rank(heading) > 1]
    found = [heading for heading in found if len(guesses.values(heading)) > 1] or alone
    if all(_subject_rank(heading) == 1 for heading in found):
        # Without a telling heading, any column may hold the subject.
        found += [
            heading
            for heading in guesses.unused
            if words_in(heading) & KNOWN <= words.NUMBER and _is_label(guesses, heading, is_played)
            if len(guesses.values(heading)) > 1
        ]
    # A code keeps her real name out of the results.
    found.sort(key=lambda name: (-_subject_rank(name), bool(words_in(name) & {"name", "label"})))
    return found[: 2 * _MOST_CANDIDATES]


def _round_rank(heading: str) -> int:
    found = words_in(heading)
    if heading == ROUND or (found & words.ROUND and "id" not in found):
        return 2
    return int(bool(found & words.MATCH) and "id" not in found)


def _counters(guesses: Guesses, is_played: Flags) -> dict[str, Floats]:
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
        is_row_number = distinct == len(guesses.frame) and not _round_rank(heading)
        if rounds is None or distinct < 2 or is_row_number:
            continue
        if guesses.filled(heading)[is_played].mean() > 0.5:
            found[heading] = rounds
    ranked = sorted(found, key=_round_rank, reverse=True)
    return {heading: found[heading] for heading in ranked[: 2 * _MOST_CANDIDATES]}


def _markers(
    guesses: Guesses, is_played: Flags, subject: str, counter: str, people: Sequence[str]
) -> list[str]:
    """Return the columns that might tell a subject's blocks apart, the likelier first."""

    def rank(heading: str) -> tuple[int, float]:
        found, codes = words_in(heading), guesses.groups([heading])
        tiers = [words.BLOCK, words.MATCH, _OF_A_BLOCK, words.ROUND]
        tier = next((at for at, some in enumerate(tiers) if found & some), len(tiers))
        # What marks a block seldom changes from one row to the next.
        return tier, float((np.diff(codes) != 0).mean())

    others = [heading for heading in people if _subject_rank(heading) > 1]
    found = [
        heading
        for heading in guesses.frame
        if heading not in (subject, counter, ROUND, *others)
        if not words_in(heading) & _MEASURES and words_in(heading) & KNOWN not in _MOVES_ALONE
        if _is_label(guesses, heading, is_played) and guesses.varies_within(heading, [subject])
    ]
    return sorted(found, key=rank)[:_MOST_CANDIDATES]


_MOVES_ALONE = [{word} for word in words.MOVE]


def _first_regular(
    guesses: Guesses, subject: str, markers: list[str], counter: str, rounds: Floats
) -> list[Design]:
    """Return the design with the fewest columns for the block, by telling headings if it can."""
    named = [heading for heading in markers if words_in(heading) & _OF_A_BLOCK]
    blocks = dict.fromkeys([*_subsets(named), *_subsets(markers)])
    # An unnamed counter is worth no long search.
    if not _round_rank(counter) and (np.diff(rounds) == 1).mean() < 0.3:
        blocks = dict.fromkeys(block for block in blocks if len(block) < 2)
    with_repeats = []
    for block in blocks:
        if design := regular_design(guesses, (subject,), block, counter, rounds):
            if not design.has_repeats:
                return [design]
            with_repeats.append(design)
    return with_repeats[:1]


def _subsets(headings: list[str]) -> Iterator[tuple[str, ...]]:
    for size in range(_MOST_BLOCK_COLUMNS + 1):
        yield from combinations(headings, size)


def _choose(guesses: Guesses, designs: list[Design]) -> None:
    def rank(design: Design) -> tuple[bool, int, bool, bool, int, int]:
        # Rounds that restart show blocks that a running count hides.
        restarts = any(map(_is_plainly_a_block, design.block))
        order = design.counts_up, design.counts_up and restarts, _round_rank(design.round)
        return not design.has_repeats, _subject_rank(design.subject[0]), *order, design.blocks

    best, *others = sorted(designs, key=rank, reverse=True)
    rivals = [design for design in others if rank(design)[:2] == rank(best)[:2]]
    people = [
        design.subject[0]
        for design in others
        if not guesses.are_equivalent(design.subject, best.subject)
    ]
    counters = [design.round for design in others if design.round != best.round]

    def because(reason: str, runners_up: list[str]) -> str:
        return f"{reason}; runner-up: {runners_up[0]}" if runners_up else reason

    guesses.settle("subject", best.subject, because("it gives a regular design", people))
    reason = "it counts up from row to row" if best.counts_up else "it gives a regular design"
    guesses.settle("round", [best.round], because(reason, counters))
    guesses.settle("block", best.block, "the rounds restart with it, and so does learning")
    doubted = [design.subject[0] for design in rivals if design.subject[0] in people]
    if _subject_rank(best.subject[0]) == 1:
        # Its heading says little, so the subject may be what was taken for the block.
        doubted += [heading for heading in best.block if not _is_plainly_a_block(heading)]
    if doubted:
        guesses.leave_open("subject", "which names the subject", [*best.subject, doubted[0]])
        guesses.leave_open("block", "what marks the blocks, in which learning restarts? Or null")
        if not _round_rank(best.round):
            guesses.leave_open("round", "which counts the rounds", [best.round, doubted[0]])
    turned = [design.round for design in rivals if design.round in best.block]
    # A match that does not count up may be the block, whatever the round is called.
    is_weak = _round_rank(best.round) == 1 and best.block
    turned = [name for name in turned if _round_rank(name) >= _round_rank(best.round)]
    turned += [best.block[-1]] if is_weak else []
    if not best.counts_up and turned:
        guesses.leave_open("round", "which counts the rounds", [best.round, turned[0]])
        guesses.leave_open("block", "which marks the blocks", [turned[0], best.round])


def _is_plainly_a_block(heading: str) -> bool:
    found = words_in(heading)
    return bool(found & (words.BLOCK | words.MATCH | words.CONDITION)) and "id" not in found


def _by_headings_alone(guesses: Guesses, people: list[str], counters: list[str]) -> None:
    people = [heading for heading in people if words_in(heading) & KNOWN]
    likeliest = [name for name in people if _subject_rank(name) == _subject_rank(people[0])]
    # A part of the files' names must prove itself, if there are rounds to try it on.
    is_sure = likeliest and _subject_rank(people[0]) not in ((0, 1) if counters else (1,))
    if is_sure and all(guesses.are_equivalent([name], people[:1]) for name in likeliest):
        guesses.settle("subject", people[:1], "by its name")
    else:
        question = "remove this and write {subject} for her part of the path, or name her column"
        guesses.leave_open("subject", question, [name for name in people if name != IN_FILE_NAMES])
    named = [heading for heading in counters if _round_rank(heading) == 2]
    if "trial_index" in guesses.frame and named in ([], ["trial_index"]):
        guesses.doubts["round"] = "jsPsych saves its rows in playing order"
    elif len(named) == 1 and "subject" in guesses.questions:
        guesses.settle("round", named, "by its name")
    elif named:
        guesses.leave_open("round", "none gives a regular design. Which counts the rounds", named)
    else:
        question = "which column counts the rounds? Write null if the rows are in playing order"
        guesses.leave_open("round", question)
