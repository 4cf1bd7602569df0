"""Measure how well some columns order a table into blocks of consecutive rounds."""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats
from tomfit.data.drafting.guesses import Guesses

# Real tables have gaps, drop-outs and the odd row twice.
_MOST = 0.7
_MOST_REPEATED = 0.005
_LEAST_MEAN_LENGTH = 1.25


@dataclass(frozen=True)
class Design:
    subject: tuple[str, ...]
    block: tuple[str, ...]
    round: str
    blocks: int
    # Whether the round goes up by one from each of a subject's rows to her next.
    counts_up: bool
    has_repeats: bool


def whole_numbers(guesses: Guesses, heading: str) -> Floats | None:
    """Return a column's numbers, with NaN where it is empty, or None if it has anything else."""
    cells = guesses.frame[heading].array
    if not all(text.removeprefix("-").isdecimal() for text in guesses.values(heading)):
        return None
    numbers = [
        float(text) if text.removeprefix("-").isdecimal() else np.nan for text in cells.categories
    ]
    return np.array(numbers)[cells.codes]


def regular_design(
    guesses: Guesses, subject: tuple[str, ...], block: tuple[str, ...], counter: str, rounds: Floats
) -> Design | None:
    """Return the design if its blocks count their rounds one by one, from where they should."""
    has_round = ~np.isnan(rounds)
    people = guesses.groups(subject)[has_round]
    blocks = guesses.groups([*subject, *block])[has_round]
    rounds = rounds[has_round]
    order = np.lexsort((rounds, blocks))
    is_first = np.diff(blocks[order], prepend=-1) != 0
    steps = np.diff(rounds[order], prepend=np.nan)[~is_first]
    if len(rounds) < _LEAST_MEAN_LENGTH * is_first.sum() or not len(steps):
        return None
    if (steps == 0).mean() > _MOST_REPEATED or (steps == 1).mean() < _MOST:
        return None

    firsts, lasts = order[is_first], order[np.roll(is_first, -1)]
    ends = set(zip(people[lasts], rounds[lasts], strict=True))
    goes_on = np.array(
        [
            (who, start - 1) in ends
            for who, start in zip(people[firsts], rounds[firsts], strict=True)
        ]
    )
    starts = rounds[firsts][~goes_on]
    # A first round may be absent, and a study may number its rounds across subjects.
    is_across = len(np.unique(rounds)) == len(rounds)
    if (starts <= np.median(starts) + 1).mean() < _MOST and not is_across:
        return None

    in_file = np.argsort(people, kind="stable")
    goes_up = (np.diff(blocks[in_file]) == 0) & (np.diff(rounds[in_file]) == 1)
    counts_up = goes_up.sum() > 0.9 * (steps == 1).sum()
    return Design(subject, block, counter, len(firsts), bool(counts_up), bool((steps == 0).any()))
