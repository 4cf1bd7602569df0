"""What each part of a table says about the order in which blocks were played."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Floats, Integers
from tomfit.data.cells import BadCell, distinct_texts, translate
from tomfit.data.layouts.rounds import ROLES_ALTERNATE
from tomfit.data.numbers import NumberReader
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.trials import BLOCK, UNIT, continues, unit_in_words
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import folded, label_key

BLOCK_ORDER = "block_order"
# A number after any other word, as in "level2" or "bot3", may name a kind of block.
_NUMBERED = re.compile(r"(block|run|session|part|game|match|supergame|)[ _-]?(\d{1,15})")
NEEDED = "Your settings follow her from one block into the next, so the order is needed."


class Blocks:
    """All blocks of the checked trials, which still stand in the order of their names."""

    def __init__(self, table: Table, trials: pd.DataFrame) -> None:
        self.table, self.trials = table, trials
        self.starts = np.flatnonzero(~continues(trials, BLOCK))
        self.firsts = trials.iloc[self.starts]
        self.units = np.cumsum(~continues(self.firsts, UNIT)) - 1
        self.lengths = np.diff(self.starts, append=len(trials))
        self.has_others: Flags = np.bincount(self.units)[self.units] > 1

    def spans(self, values: np.ndarray) -> tuple[Floats, Floats]:
        """Return the least and the greatest of each block's values."""
        return np.fmin.reduceat(values, self.starts), np.fmax.reduceat(values, self.starts)

    def in_unit_of(self, marked: Flags) -> Flags:
        return np.isin(self.units, self.units[marked])

    def repeat_rounds(self) -> Flags:
        """Mark the blocks of units that have some round's number twice."""
        repeats = self.trials.duplicated([*UNIT, "round"]).to_numpy()
        return self.in_unit_of(np.logical_or.reduceat(repeats, self.starts))

    def in_one_file(self) -> Flags:
        if "file" not in self.table.frame:
            return np.ones(len(self.units), dtype=bool)
        files = pd.Series(self.table.frame["file"].to_numpy()[self.firsts.index])
        return np.asarray(files.groupby(self.units).transform("nunique") == 1)

    def name(self, block: int) -> str:
        return f'"{self.firsts["block"].iloc[block]}"'

    def error(self, block: int, column: str, problem: str) -> TomfitError:
        who = unit_in_words(self.firsts.iloc[block])
        return self.table.error(self.firsts.index[block], column, problem.replace("{who}", who, 1))

    def both(self, one: int, other: int) -> str:
        place = self.table.locate(self.firsts.index[other])
        return f"{self.name(one)} and {self.name(other)} ({place})"


@dataclass(frozen=True)
class Clue:
    """What one source says. It orders a unit's blocks if their spans of values do not overlap."""

    source: str
    places: Integers
    # For each block, an earlier one that it cannot be told from, or -1.
    overlapped: Integers
    settles: Flags

    @classmethod
    def of(cls, source: str, blocks: Blocks, lows: np.ndarray, highs: np.ndarray) -> "Clue":
        order = np.lexsort((lows, blocks.units))
        places, overlapped = np.empty_like(order), np.full(len(order), -1)
        places[order] = np.arange(len(order))
        # NaN, which stands for no value, overlaps everything.
        overlaps = (np.diff(blocks.units) == 0) & ~(lows[order[1:]] > highs[order[:-1]])
        overlapped[order[1:][overlaps]] = order[:-1][overlaps]
        return cls(source, places, overlapped, ~blocks.in_unit_of(overlapped >= 0))

    def only(self, where: Flags) -> "Clue":
        return replace(self, settles=self.settles & where)

    def confirms(self, other: "Clue", blocks: Blocks) -> Flags:
        return self.settles & ~blocks.in_unit_of(self.places != other.places)


def from_rounds(blocks: Blocks, reading: Reading) -> Clue:
    spans = blocks.spans(blocks.trials["round"].to_numpy())
    clue = Clue.of("the numbers of the rounds", blocks, *spans)
    roles_alternate = ROLES_ALTERNATE in blocks.table.notes
    are_one_count = ~blocks.repeat_rounds()
    if roles_alternate and not reading.columns.has_condition_for_each_role:
        are_one_count[:] = True
    _check_not_interleaved(blocks, clue, are_one_count)
    return clue


def rounds_run_on(blocks: Blocks) -> bool:
    """Say whether most later blocks start just after one of hers ends, in whatever condition."""
    lows, highs = blocks.spans(blocks.trials["round"].to_numpy())
    subjects = blocks.firsts["subject"].cat.codes.to_numpy()
    ends = pd.MultiIndex.from_arrays([subjects, highs])
    follows = pd.MultiIndex.from_arrays([subjects, lows - 1]).isin(ends)
    is_later = lows > pd.Series(lows).groupby(blocks.units).transform("min").to_numpy()
    boundaries = len(lows) - len(np.unique(blocks.units))
    return bool(2 * (follows & is_later & ~blocks.repeat_rounds()).sum() > boundaries)


def _by_rows(blocks: Blocks) -> Clue:
    spans = blocks.spans(blocks.trials.index.to_numpy())
    return Clue.of("the order of the rows", blocks, *spans).only(blocks.in_one_file())


def from_rows(blocks: Blocks) -> Clue:
    clue = _by_rows(blocks)
    _check_not_interleaved(blocks, clue, blocks.in_one_file())
    return clue


def from_unbroken_rows(blocks: Blocks) -> Clue:
    """Go by the rows where they could be in playing order: block by block, with rounds rising."""
    trials = blocks.trials
    goes_back = continues(trials, BLOCK) & (np.diff(trials.index, prepend=0) < 0)
    clue = _by_rows(blocks).only(
        ~blocks.in_unit_of(np.logical_or.reduceat(goes_back, blocks.starts))
    )
    # In a shuffled table, a few short blocks stand unbroken by chance.
    tells = blocks.has_others & blocks.in_one_file() & blocks.in_unit_of(blocks.lengths > 1)
    return clue.only(tells & (2 * clue.settles[tells].sum() > tells.sum()))


def from_names(blocks: Blocks, is_joined: bool) -> tuple[Clue, bool]:
    """Also say whether the numbers look like a count: they start by 1, or leave none out."""
    frame = blocks.table.frame
    # Where each role is a block, a number for the role says nothing.
    cells = frame["supergame" if "supergame" in frame else "block"].iloc[blocks.firsts.index]
    codes, names = pd.factorize(cells.astype(str).str.strip())
    words, numbers = zip(*(_numbered(name, is_joined) for name in names), strict=True)
    ranks = {key: rank for rank, key in enumerate(sorted(set(numbers) - {()}))}
    values = np.array([ranks.get(key, np.nan) for key in numbers], dtype=float)[codes]
    kinds = pd.Series(np.array(words)[codes]).groupby(blocks.units).transform("nunique")
    values[kinds.to_numpy() > 1] = np.nan
    used = sorted({number for key in numbers for number in key}) or [0]
    are_counted = used[0] <= 1 or used[-1] - used[0] < len(used)
    return Clue.of("the numbers of the blocks", blocks, values, values), are_counted


def _numbered(name: str, is_joined: bool) -> tuple[str, tuple[int, ...]]:
    """Part a name into its words and its numbers, of which other names have none.

    >>> _numbered("Session 2/10", True), _numbered("bot3", False)
    (('session/', (2, 10)), ('', ()))
    """
    parts = name.split("/") if is_joined else [name]
    found = [match for part in parts if (match := _NUMBERED.fullmatch(label_key(part)))]
    if len(found) < len(parts):
        return "", ()
    return "/".join(match[1] for match in found), tuple(int(match[2]) for match in found)


def from_list(blocks: Blocks, order: list[str]) -> Clue:
    def place(name: object) -> float:
        # The name 007 is not 7 if both are listed, but 1 may stand for 1.0.
        for key in (folded, label_key):
            if key(str(name).strip()) in (keys := [key(entry.strip()) for entry in order]):
                return keys.index(key(str(name).strip()))
        return np.nan

    names = blocks.firsts["block"].cat
    places = np.array([*map(place, names.categories)], dtype=float)[names.codes]
    for block in np.flatnonzero(np.isnan(places) & blocks.has_others)[:1]:
        raise blocks.error(
            block,
            "block",
            f"{{who}} has a block {blocks.name(block)}, which is not in data.block_order "
            f"({listed(order)}).\nList every block there, in the order of play.",
        )
    return Clue.of("data.block_order", blocks, places, places)


def from_column(blocks: Blocks) -> Clue:
    table = blocks.table
    ignore = "set data.columns.block_order to null" if table.is_file else "drop the column"
    remedy = (
        "Give 1 to the block that she played first, 2 to the next, and so on. "
        f"If the column means something else, {ignore}."
    )
    reader, numbers = NumberReader(distinct_texts(table, BLOCK_ORDER)), list[float]()

    def position(text: str) -> int:
        try:
            numbers.append(reader(text))
        except BadCell as problem:
            raise BadCell(f"{str(problem).splitlines()[0]}\n{remedy}") from None
        return len(numbers) - 1

    is_needed = blocks.has_others.repeat(blocks.lengths)
    positions = translate(table, BLOCK_ORDER, position, blocks.trials.index.to_numpy()[is_needed])
    values = np.zeros(len(is_needed))
    values[is_needed] = np.array(numbers)[positions]
    lows, highs = blocks.spans(values)
    for block in np.flatnonzero(np.isnan(lows))[:1]:
        problem = f"{{who}} has no value here for her block {blocks.name(block)}."
        raise blocks.error(block, BLOCK_ORDER, f"{problem}\n{remedy}")
    source = f'the column "{table.heading(0, BLOCK_ORDER)}"'
    clue = Clue.of(source, blocks, lows, highs)
    for block in np.flatnonzero(clue.overlapped >= 0)[:1]:
        both = blocks.both(block, clue.overlapped[block])
        problem = f"{{who}} has equal or overlapping values here for her blocks {both}."
        raise blocks.error(block, BLOCK_ORDER, f"{problem}\n{remedy}")
    return clue


def _check_not_interleaved(blocks: Blocks, clue: Clue, is_one_count: Flags) -> None:
    for block in np.flatnonzero((clue.overlapped >= 0) & is_one_count)[:1]:
        raise blocks.error(
            block,
            "block",
            f"{{who}} goes back and forth between the blocks "
            f"{blocks.both(block, clue.overlapped[block])}, so neither comes first.\n{NEEDED} "
            "Give each unbroken stretch of rounds a block of its own, or make these blocks "
            "conditions, which are fitted apart.",
        )
