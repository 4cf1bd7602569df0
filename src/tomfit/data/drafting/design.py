"""Choose the columns of the subject, the round and the block, which must give a regular design."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from tomfit.arrays import Flags, Floats
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.candidates import (
    IN_FILE_NAMES,
    OF_A_BLOCK,
    block_columns,
    round_columns,
    round_rank,
    subject_columns,
    subject_rank,
)
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import KNOWN, words_in
from tomfit.data.drafting.regularity import Design, regular_design

_MOST_BLOCK_COLUMNS = 3


def guess_design(guesses: Guesses, is_played: Flags) -> None:
    counters = round_columns(guesses, is_played)
    people = guesses.of("subject") or subject_columns(guesses, is_played)
    designs = []
    for subject in people:
        for counter, rounds in counters.items():
            markers = block_columns(
                guesses, is_played & ~np.isnan(rounds), subject, counter, people
            )
            designs += _first_regular(guesses, subject, markers, counter, rounds)
    designs = [design for design in designs if design.counts_up or round_rank(design.round)]
    if designs:
        _choose(guesses, designs)
    else:
        _by_headings_alone(guesses, people, [*counters])


def _first_regular(
    guesses: Guesses, subject: str, markers: list[str], counter: str, rounds: Floats
) -> list[Design]:
    """Return the design with the fewest columns for the block, by telling headings if it can."""
    named = [heading for heading in markers if words_in(heading) & OF_A_BLOCK]
    blocks = dict.fromkeys([*_subsets(named), *_subsets(markers)])
    # An unnamed counter is worth no long search.
    if not round_rank(counter) and (np.diff(rounds) == 1).mean() < 0.3:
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
        order = design.counts_up, design.counts_up and restarts, round_rank(design.round)
        return not design.has_repeats, subject_rank(design.subject[0]), *order, design.blocks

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
    if subject_rank(best.subject[0]) == 1:
        # Its heading says little, so the subject may be what was taken for the block.
        doubted += [heading for heading in best.block if not _is_plainly_a_block(heading)]
    if doubted:
        guesses.leave_open("subject", "which names the subject", [*best.subject, doubted[0]])
        guesses.leave_open("block", "what marks the blocks, in which learning restarts? Or null")
        if not round_rank(best.round):
            guesses.leave_open("round", "which counts the rounds", [best.round, doubted[0]])
    turned = [design.round for design in rivals if design.round in best.block]
    # A match that does not count up may be the block, whatever the round is called.
    is_weak = round_rank(best.round) == 1 and best.block
    turned = [name for name in turned if round_rank(name) >= round_rank(best.round)]
    turned += [best.block[-1]] if is_weak else []
    if not best.counts_up and turned:
        guesses.leave_open("round", "which counts the rounds", [best.round, turned[0]])
        guesses.leave_open("block", "which marks the blocks", [turned[0], best.round])


def _is_plainly_a_block(heading: str) -> bool:
    found = words_in(heading)
    return bool(found & (words.BLOCK | words.MATCH | words.CONDITION)) and "id" not in found


def _by_headings_alone(guesses: Guesses, people: list[str], counters: list[str]) -> None:
    people = [heading for heading in people if words_in(heading) & KNOWN]
    likeliest = [name for name in people if subject_rank(name) == subject_rank(people[0])]
    # A part of the files' names must prove itself, if there are rounds to try it on.
    is_sure = likeliest and subject_rank(people[0]) not in ((0, 1) if counters else (1,))
    if is_sure and all(guesses.are_equivalent([name], people[:1]) for name in likeliest):
        guesses.settle("subject", people[:1], "by its name")
    else:
        question = "remove this and write {subject} for her part of the path, or name her column"
        guesses.leave_open("subject", question, [name for name in people if name != IN_FILE_NAMES])
    named = [heading for heading in counters if round_rank(heading) == 2]
    if "trial_index" in guesses.frame and named in ([], ["trial_index"]):
        guesses.doubts["round"] = "jsPsych saves its rows in playing order"
    elif len(named) == 1 and "subject" in guesses.questions:
        guesses.settle("round", named, "by its name")
    elif named:
        guesses.leave_open("round", "none gives a regular design. Which counts the rounds", named)
    else:
        question = "which column counts the rounds? Write null if the rows are in playing order"
        guesses.leave_open("round", question)
