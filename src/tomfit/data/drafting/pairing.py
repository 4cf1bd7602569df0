"""Link each row of a sample to her next round's row, and to her partner's."""

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import KNOWN, words_in
from tomfit.data.drafting.regularity import whole_numbers
from tomfit.data.layouts.partners import NO_ROW, partner_rows
from tomfit.data.layouts.rounds import consecutive_rows

_LEAST_PAIRED = 0.8
_SESSION = words.SITE | {"session", "date", "treatment"}


def _rounds(guesses: Guesses) -> Integers:
    """Without a column of rounds, the rows are taken in their order."""
    for counter in guesses.of("round"):
        rounds = whole_numbers(guesses, counter)
        assert rounds is not None
        return rounds.astype(np.int64)
    blocks = guesses.groups(guesses.of("subject", "condition", "block"))
    return pd.Series(blocks).groupby(blocks).cumcount().to_numpy()


def next_rows(guesses: Guesses) -> Integers:
    """Return the row of the following round in the same block, or NO_ROW."""
    blocks, rounds = guesses.groups(guesses.of("subject", "condition", "block")), _rounds(guesses)
    earlier, later = consecutive_rows(blocks, rounds)
    found = np.full(len(blocks), NO_ROW)
    found[earlier] = later
    return found


def partners(guesses: Guesses, pair: list[str]) -> Integers:
    """Return the row of the one other subject with this pair, block and round, or NO_ROW."""
    stretches = pd.Series(guesses.groups([*pair, *guesses.of("condition", "block")]))
    meetings = stretches.groupby([stretches, _rounds(guesses)]).ngroup().to_numpy()
    is_present = guesses.filled(pair[-1])
    if np.bincount(meetings[is_present], minlength=1).max() > 2:
        return np.full(len(meetings), NO_ROW)
    return partner_rows(meetings, is_present)


def pair_columns(guesses: Guesses) -> tuple[list[str], bool]:
    """Return the columns that join two subjects in each round, and whether they are named so."""
    if "subject" not in guesses.columns:
        return [], False
    free = [*guesses.unused, *guesses.of("subject")[:-1], *guesses.of("block")]
    # oTree's id_in_session is her own number.
    sessions = [name for name in free if words_in(name) & _SESSION and "in" not in words_in(name)]
    plain = words.IDENTIFIER | words.NUMBER | words.FILLER
    tiers = [words.PAIR, {"group"}, {"match", "game", "room"}, set()]
    for hints in tiers:
        found = []
        for heading in free:
            said = words_in(heading) & KNOWN
            is_place = is_place_in_pair(heading)
            if is_place or not said <= hints | plain or bool(said & hints) != bool(hints):
                continue
            for pair in ([heading], *([session, heading] for session in sessions)):
                if (partners(guesses, pair) != NO_ROW).mean() >= _LEAST_PAIRED:
                    found.append(pair)
                    break
        is_one = found and all(guesses.are_equivalent(pair, found[0]) for pair in found)
        # With two subjects, any column that never changes joins them.
        if is_one and (hints or len(guesses.values(found[0][-1])) > 1):
            return found[0], hints == words.PAIR or _is_otrees(found[0])
    return [], False


def is_place_in_pair(heading: str) -> bool:
    """Say whether a heading is that of her place within the pair, as oTree's id_in_group."""
    found = words_in(heading)
    return "in" in found and bool(found & (words.PAIR | {"group"})) and "subsession" not in found


def _is_otrees(pair: list[str]) -> bool:
    return pair[-1].endswith("group.id_in_subsession")
