"""Put each unit's blocks in the order in which they were played, or say why that is unknown."""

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
from tomfit.data.trials import BLOCK, UNIT, Trials, continues, unit_in_words
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import folded, label_key
from tomfit.play.histories import positions_within

BLOCK_ORDER = "block_order"
# A number after any other word, as in "level2" or "bot3", may name a kind of block.
_NUMBERED = re.compile(r"(block|run|session|part|game|match|supergame|)[ _-]?(\d{1,15})")
_NEEDED = "Your settings follow her from one block into the next, so the order is needed."


class _Blocks:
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

    def name(self, block: int) -> str:
        return f'"{self.firsts["block"].iloc[block]}"'

    def error(self, block: int, column: str, problem: str) -> TomfitError:
        who = unit_in_words(self.firsts.iloc[block])
        return self.table.error(self.firsts.index[block], column, problem.replace("{who}", who, 1))

    def both(self, one: int, other: int) -> str:
        place = self.table.locate(self.firsts.index[other])
        return f"{self.name(one)} and {self.name(other)} ({place})"


@dataclass(frozen=True)
class _Clue:
    """What one source says. It orders a unit's blocks if their spans of values do not overlap."""

    source: str
    places: Integers
    # For each block, an earlier one that it cannot be told from, or -1.
    overlapped: Integers
    settles: Flags
    # The user gave this order on purpose.
    is_stated: bool = False

    @classmethod
    def of(cls, source: str, blocks: _Blocks, lows: Floats, highs: Floats) -> "_Clue":
        order = np.lexsort((lows, blocks.units))
        places, overlapped = np.empty_like(order), np.full(len(order), -1)
        places[order] = np.arange(len(order))
        # NaN, which stands for no value, overlaps everything.
        overlaps = (np.diff(blocks.units) == 0) & ~(lows[order[1:]] > highs[order[:-1]])
        overlapped[order[1:][overlaps]] = order[:-1][overlaps]
        return cls(source, places, overlapped, ~blocks.in_unit_of(overlapped >= 0))


def with_blocks_in_order(table: Table, trials: Trials, reading: Reading) -> Trials:
    """Neither the alphabet nor the order of rows counts, unless `round: null` vouches for that."""
    blocks = _Blocks(table, trials.frame)
    if not blocks.has_others.any():
        return replace(trials, has_block_order=True)
    clues = [_from_rounds(blocks)]
    if reading.block_order:
        clues.append(_from_list(blocks, reading.block_order))
    elif BLOCK_ORDER in table.frame:
        clues.append(_from_column(blocks))
    else:
        if reading.columns.round is None and not reading.columns.in_headings:
            clues.append(_from_rows(blocks))
        # Where each role is a block, a number names a role.
        if not reading.columns.has_block_for_each_role:
            clues.append(_from_names(blocks))
    places = _agreed(blocks, clues)
    if "partner" in table.frame:
        _check_partners_agree(blocks, places)
    order = np.argsort(places)
    lengths = blocks.lengths[order]
    rows = blocks.starts[order].repeat(lengths) + positions_within(lengths)
    return replace(trials, frame=trials.frame.iloc[rows], has_block_order=True)


def block_numbers(trials: pd.DataFrame) -> Integers:
    """Count each unit's blocks from 1, in the order in which they stand, and give each row its."""
    blocks = np.cumsum(~continues(trials, BLOCK))
    firsts: Integers = np.maximum.accumulate(np.where(continues(trials, UNIT), 0, blocks))
    return 1 + blocks - firsts


def _from_rounds(blocks: _Blocks) -> _Clue:
    trials = blocks.trials
    clue = _Clue.of("the numbers of the rounds", blocks, *blocks.spans(trials["round"].to_numpy()))
    repeats = np.logical_or.reduceat(trials.duplicated([*UNIT, "round"]).to_numpy(), blocks.starts)
    were_renumbered = ROLES_ALTERNATE in blocks.table.notes
    _check_not_interleaved(blocks, clue, ~blocks.in_unit_of(repeats) | were_renumbered)
    return clue


def _from_rows(blocks: _Blocks) -> _Clue:
    rows = blocks.trials.index.to_numpy()
    files = pd.Series(blocks.table.frame["file"].to_numpy()[rows[blocks.starts]])
    in_one_file = files.groupby(blocks.units).transform("nunique").to_numpy() == 1
    values = np.where(in_one_file.repeat(blocks.lengths), rows, np.nan)
    clue = _Clue.of("the order of the rows", blocks, *blocks.spans(values))
    _check_not_interleaved(blocks, clue, in_one_file)
    return clue


def _from_names(blocks: _Blocks) -> _Clue:
    names = blocks.firsts["block"].cat
    found = [_NUMBERED.fullmatch(label_key(name)) for name in names.categories]
    numbers = np.array([float(match[2]) if match else np.nan for match in found])[names.codes]
    words = pd.Series(np.array([match[1] if match else "" for match in found])[names.codes])
    numbers[words.groupby(blocks.units).transform("nunique").to_numpy() > 1] = np.nan
    return _Clue.of("the numbers of the blocks", blocks, numbers, numbers)


def _from_list(blocks: _Blocks, order: list[str]) -> _Clue:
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
    return replace(_Clue.of("data.block_order", blocks, places, places), is_stated=True)


def _from_column(blocks: _Blocks) -> _Clue:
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
    clue = replace(_Clue.of(source, blocks, lows, highs), is_stated=True)
    for block in np.flatnonzero(clue.overlapped >= 0)[:1]:
        both = blocks.both(block, clue.overlapped[block])
        problem = f"{{who}} has equal or overlapping values here for her blocks {both}."
        raise blocks.error(block, BLOCK_ORDER, f"{problem}\n{remedy}")
    return clue


def _check_not_interleaved(blocks: _Blocks, clue: _Clue, is_one_count: Flags) -> None:
    for block in np.flatnonzero((clue.overlapped >= 0) & is_one_count)[:1]:
        raise blocks.error(
            block,
            "block",
            f"{{who}} goes back and forth between the blocks "
            f"{blocks.both(block, clue.overlapped[block])}, so neither comes first.\n{_NEEDED} "
            "Give each unbroken stretch of rounds a block of its own, or make these blocks "
            "conditions, which are fitted apart.",
        )


def _agreed(blocks: _Blocks, clues: list[_Clue]) -> Integers:
    """Return each block's place among all, if some clue settles it and none says otherwise."""
    places, by = np.arange(len(blocks.units)), np.full(len(blocks.units), -1)
    for number, clue in enumerate(clues):
        differs = np.flatnonzero(clue.settles & (by >= 0) & (clue.places != places))
        if len(differs):
            one, other = (differs[some[differs].argmin()] for some in (places, clue.places))
            raise blocks.error(
                one,
                "block",
                f"{{who}} has the blocks {blocks.both(one, other)}. By {clues[by[one]].source} "
                f"{blocks.name(one)} came first, but by {clue.source} {blocks.name(other)} did.\n"
                + ("Mend whichever is wrong." if clue.is_stated else _how_to_state(blocks.table)),
            )
        places[clue.settles], by[clue.settles] = clue.places[clue.settles], number
    for block in np.flatnonzero(by < 0)[:1]:
        names = listed(
            map(blocks.name, np.flatnonzero(blocks.units == blocks.units[block]).tolist())
        )
        raise blocks.error(
            block,
            "block",
            f"{{who}} has the blocks {names}, and nothing says which she played first.\n"
            f"{_NEEDED} {_how_to_state(blocks.table)}",
        )
    return places


def _how_to_state(table: Table) -> str:
    column = "1 for the block that she played first, 2 for the next, and so on"
    if not table.is_file:
        return f'Add a column "{BLOCK_ORDER}" with {column}.'
    return (
        f"In data.columns.block_order, name a column with {column}; a count of all her trials "
        "will do too. If everyone had the same order, list the blocks in data.block_order instead."
    )


def _check_partners_agree(blocks: _Blocks, places: Integers) -> None:
    cells = blocks.table.frame.iloc[blocks.firsts.index]
    own = pd.DataFrame(
        {key: cells[key].astype(str).str.strip().to_numpy() for key in ("subject", "partner")}
        | {key: blocks.firsts[key].cat.codes.to_numpy() for key in ("condition", "block")}
        | {"place": places, "at": np.arange(len(places))}
    )
    theirs = own.drop(columns="partner").rename(columns={"subject": "partner"})
    met = own.merge(theirs, on=["partner", "condition", "block"], suffixes=("", "_theirs"))
    met = met.sort_values("place")
    before = met.groupby([*UNIT, "partner"])[["at", "place_theirs"]].shift()
    for at in met.index[met["place_theirs"] < before["place_theirs"]][:1]:
        block, place = met["at"][at], blocks.table.locate(blocks.firsts.index[met["at_theirs"][at]])
        raise blocks.error(
            block,
            "block",
            f"{{who}} played {blocks.name(block)} after {blocks.name(int(before['at'][at]))}, but "
            f'her partner "{met["partner"][at]}" has them the other way round ({place}).\n'
            "Give partners the same order of blocks.",
        )
