"""Put each unit's blocks in the order in which they were played, or say why that is unknown."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.block_clues import (
    BLOCK_ORDER,
    NEEDED,
    Blocks,
    Clue,
    from_column,
    from_list,
    from_names,
    from_rounds,
    from_rows,
    from_unbroken_rows,
    rounds_run_on,
)
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.trials import BLOCK, UNIT, Trials, continues
from tomfit.errors import listed
from tomfit.games.labels import folded
from tomfit.play.histories import positions_within

# The share of units whose rows may stray from the numbers of their blocks, as late additions do.
_MOST_STRAYS = 0.2
_ORDERS_SHOWN = 6
ROWS_DIFFER = "The blocks were ordered by their numbers, though the rows have them otherwise"


def with_blocks_in_order(table: Table, trials: Trials, reading: Reading) -> Trials:
    """The alphabet never decides, nor do the rows alone, unless `round: null` vouches for them."""
    blocks = Blocks(table, trials.frame)
    if not blocks.has_others.any():
        return replace(trials, has_block_order=True)
    rounds = from_rounds(blocks, reading)
    # Numbers may also miss each other by chance, as in a short block after dropped practice.
    run_on = rounds_run_on(blocks)
    is_stated = bool(reading.block_order) or BLOCK_ORDER in table.frame
    notes: list[str] = []
    if is_stated:
        order = reading.block_order
        stated = from_list(blocks, order) if order else from_column(blocks)
        clues = [stated, rounds] if run_on else [stated]
    else:
        clues, notes = _unstated(blocks, reading, rounds, run_on)
    places, sources = _agreed(blocks, clues, is_stated)
    if "partner" in table.frame:
        _check_partners_agree(blocks, places)
    in_order = np.argsort(places)
    lengths = blocks.lengths[in_order]
    rows = blocks.starts[in_order].repeat(lengths) + positions_within(lengths)
    return replace(
        trials,
        frame=trials.frame.iloc[rows],
        notes=trials.notes + notes,
        has_block_order=True,
        order_sources=sources,
        is_order_stated=is_stated,
    )


def order_in_words(trials: Trials) -> list[str]:
    """Return a heading and the commonest orders, or nothing if no blocks were put in order."""
    if not trials.order_sources:
        return []
    firsts = trials.frame[~continues(trials.frame, BLOCK)]
    names = firsts["block"].astype(str).groupby([firsts[key] for key in UNIT], observed=True)
    orders = names.agg(tuple).rename("order").reset_index().drop_duplicates(["subject", "order"])
    counts = Counter(orders["order"]).most_common()
    lines = [
        f"{listed(order)} ({count:,} subject{'' if count == 1 else 's'})"
        for order, count in counts[:_ORDERS_SHOWN]
    ]
    if len(counts) > _ORDERS_SHOWN:
        lines.append(f"and {len(counts) - _ORDERS_SHOWN:,} more")
    sources = " and ".join(trials.order_sources)
    return [f"The blocks were played in this order, going by {sources}:", *lines]


def block_numbers(trials: pd.DataFrame) -> Integers:
    """Count each unit's blocks from 1, in the order in which they stand, and give each row its."""
    blocks = np.cumsum(~continues(trials, BLOCK))
    firsts: Integers = np.maximum.accumulate(np.where(continues(trials, UNIT), 0, blocks))
    return 1 + blocks - firsts


def _unstated(
    blocks: Blocks, reading: Reading, rounds: Clue, run_on: bool
) -> tuple[list[Clue], list[str]]:
    """Return the clues that count where the user gave no order, and any note on them."""
    columns, rows = reading.columns, from_unbroken_rows(blocks)
    clues = [rounds] if run_on else []
    if columns.round is None and not columns.in_headings:
        clues.append(from_rows(blocks))
    is_settled = np.any([np.zeros_like(rows.settles), *(clue.settles for clue in clues)], axis=0)
    parts = len(columns.block or []) - columns.has_block_for_each_role
    names, are_counted = from_names(blocks, is_joined=parts > 1)
    if parts > 1:
        # Nothing says which of the joined columns counts first.
        names = names.only(rows.confirms(names, blocks))
    clues.append(names)
    if not run_on and not blocks.repeat_rounds().any():
        clues.append(rounds.only(names.settles | rows.confirms(rounds, blocks)))
        is_settled |= clues[-1].settles
    alone = names.only(~is_settled & blocks.has_others)
    cells = blocks.table.frame["block"]
    if cells.dtype == "category" and cells.cat.ordered:
        codes = cells.cat.codes.to_numpy()[blocks.firsts.index]
        clues.append(Clue.of("the ordered categories", blocks, codes, codes).only(alone.settles))
    if columns.in_headings:
        return clues, []
    return clues, _held_against_rows(blocks, names, rows.only(alone.settles), are_counted)


def _held_against_rows(blocks: Blocks, names: Clue, rows: Clue, are_counted: bool) -> list[str]:
    """Refuse numbers that seem to name partners or kinds of block, and note a lesser doubt."""
    strays = rows.settles & ~rows.confirms(names, blocks)
    texts = blocks.firsts["block"].astype(str).to_numpy()
    as_text = (np.unique(each, return_inverse=True)[1] for each in (texts, [*map(folded, texts)]))
    are_sorted = any(
        Clue.of("", blocks, ranks, ranks).confirms(rows, blocks)[rows.settles].all()
        for ranks in as_text
    )
    if not strays.any() or (are_sorted and are_counted):
        return []
    moves = pd.Series(rows.places - names.places, blocks.units).iloc[np.argsort(names.places)]
    ways = moves[rows.settles].groupby(level=0).agg(tuple)
    # One way for all may be how the table was sorted.
    ways_differ = ways.nunique() > ways.map(len).nunique()
    count = len(np.unique(blocks.units[strays]))
    block, conflict = _conflict(blocks, names, rows)
    if not are_counted or (ways_differ and count > _MOST_STRAYS * len(ways)):
        if blocks.table.is_file:
            vouch = "name their column there, or list them"
        else:
            vouch = "copy them into that column"
        raise blocks.error(
            block,
            "block",
            f"{conflict}\nThe numbers may name partners or kinds of block. "
            f"{_how_to_state(blocks.table)} If the numbers do give the order, {vouch}.",
        )
    subjects = listed(blocks.firsts["subject"][strays].unique(), 6)
    return [
        f"{ROWS_DIFFER} for: {subjects}. If the rows are right, state the order. "
        f"{_how_to_state(blocks.table)}"
    ]


def _conflict(blocks: Blocks, first: Clue, second: Clue) -> tuple[int, str]:
    """Return the first block on which two clues differ, and what each says."""
    differs = np.flatnonzero(first.settles & second.settles & (first.places != second.places))
    one, other = (differs[clue.places[differs].argmin()] for clue in (first, second))
    return one, (
        f"{{who}} has the blocks {blocks.both(one, other)}. By {first.source} "
        f"{blocks.name(one)} came first, but by {second.source} {blocks.name(other)} did."
    )


def _agreed(blocks: Blocks, clues: list[Clue], is_stated: bool) -> tuple[Integers, list[str]]:
    """Return each block's place among all, if some clue settles it and none says otherwise.

    Also name the sources that settled any.
    """
    for first, second in combinations(clues, 2):
        if (first.settles & second.settles & (first.places != second.places)).any():
            block, conflict = _conflict(blocks, first, second)
            remedy = "Mend whichever is wrong." if is_stated else _how_to_state(blocks.table)
            raise blocks.error(block, "block", f"{conflict}\n{remedy}")
    places, is_open, sources = np.arange(len(blocks.units)), blocks.has_others.copy(), []
    for clue in clues:
        if (settled := clue.settles & is_open).any():
            places[settled], is_open[settled] = clue.places[settled], False
            sources.append(clue.source)
    for block in np.flatnonzero(is_open)[:1]:
        names = listed(
            map(blocks.name, np.flatnonzero(blocks.units == blocks.units[block]).tolist())
        )
        raise blocks.error(
            block,
            "block",
            f"{{who}} has the blocks {names}, and nothing says which she played first.\n"
            f"{NEEDED} {_how_to_state(blocks.table)}",
        )
    return places, sources


def _how_to_state(table: Table) -> str:
    column = "1 for the block that she played first, 2 for the next, and so on"
    if not table.is_file:
        return f'Add a column "{BLOCK_ORDER}" with {column}.'
    return (
        f"In data.columns.block_order, name a column with {column}; a count of all her trials "
        "will do too. If everyone had the same order, list the blocks in data.block_order instead."
    )


def _check_partners_agree(blocks: Blocks, places: Integers) -> None:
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
