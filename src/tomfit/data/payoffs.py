"""Check recorded payoffs against the game. Nothing else would reveal swapped roles."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import distinct_texts, translate
from tomfit.data.numbers import NumberReader
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.treatments import TREATMENT, seats_of, with_treatments
from tomfit.data.trials import coded_trials
from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix
from tomfit.play.histories import MISSED

# As a share of the recorded range: exports round their payoffs.
_TOLERANCE = 0.01
_MOST_ACTIONS_TO_PERMUTE = 5
_MOST_TREATMENTS_TO_EXCHANGE = 6
# Stakes may differ between these.
_STRATUM = ["group", "condition", "role", TREATMENT]
OUTCOME_WORDS = {
    **dict.fromkeys(["true", "win", "won"], 1.0),
    **dict.fromkeys(["draw", "tie"], 0.5),
    **dict.fromkeys(["false", "loss", "lose", "lost"], 0.0),
}
_MOVES = ["action", "opponent_action"]


def check_payoffs(table: Table, trials: pd.DataFrame, reading: Reading, game: Bimatrix) -> None:
    """`trials` is in the table's order."""
    outcomes = payoff_outcomes(table, with_treatments(table, trials, game))
    if outcomes.empty:
        raise TomfitError(
            f"{table.name}: no complete round has a payoff.\nMend or remove data.columns.payoff."
        )
    misfits = _misfits(outcomes, game)
    if not misfits.any():
        if outcomes.groupby(_stratum(outcomes), observed=True)["payoff"].nunique().max() < 2:
            raise TomfitError(
                f"{table.name}: the recorded payoffs are all alike, so they cannot confirm the "
                "roles.\nFill in the empty ones, or remove data.columns.payoff."
            )
        return
    first = outcomes[misfits].nsmallest(1, "row").to_dict("records")[0]
    seat = game.seats[first["role"]]
    where = f" in {game.treatments.names[first[TREATMENT]]}" if game.treatments else ""
    fitting = [
        fix
        for fix, changed in _other_readings(table, outcomes, reading, game)
        if fits(changed, game)
    ]
    remedy = (
        "The payoffs would fit if you did one of these:"
        + "".join(f"\n- {fix}" for fix in fitting[:4])
        if fitting
        else "No other mapping of roles or actions fits. Check the game, this row, and that the "
        "column holds the subject's payoff for that one round. If the payoffs differ by group, "
        "condition or block, give each its own in game.payoffs_by."
    )
    raise table.error(
        first["row"],
        "payoff",
        f"{first['payoff']:g} for a {game.roles[first['role']]} who plays "
        f"{seat.actions[first['action']]} against {seat.other_actions[first['opponent_action']]} "
        f"does not fit {game.name}{where}, at any positive scale and shift "
        f"({outcomes['rounds'][misfits].sum():,} of {outcomes['rounds'].sum():,} rounds do not).\n"
        + remedy,
    )


def payoff_outcomes(table: Table, trials: pd.DataFrame) -> pd.DataFrame:
    """Return each distinct pair of moves and payoff, with its count and its first row."""
    read, values = NumberReader(distinct_texts(table, "payoff")), []

    def position(text: str) -> int:
        values.append(
            OUTCOME_WORDS[text.casefold()] if text.casefold() in OUTCOME_WORDS else read(text)
        )
        return len(values) - 1

    own, other = (trials[column].to_numpy() for column in _MOVES)
    complete = np.flatnonzero((own != MISSED) & (other != MISSED))
    positions = translate(table, "payoff", position, complete)
    keys = [*_stratum(trials), *_MOVES]
    firsts, counts = _distinct([*(_codes(trials[key])[complete] for key in keys), positions])
    rows, payoffs = complete[firsts], np.array(values)[positions[firsts]]
    outcomes = trials[keys].iloc[rows].assign(payoff=payoffs, rounds=counts, row=rows)
    # Two texts may be one number.
    grouped = outcomes[np.isfinite(payoffs)].groupby([*keys, "payoff"], observed=True)
    return grouped.agg({"rounds": "sum", "row": "min"}).reset_index()


def _stratum(rows: pd.DataFrame) -> list[str]:
    return [column for column in _STRATUM if column in rows]


def _codes(column: pd.Series) -> Integers:
    return (column.cat.codes if column.dtype == "category" else column).to_numpy()


def _distinct(columns: list[Integers]) -> tuple[Integers, Integers]:
    """Return the first row and the count of each combination of some columns of codes.

    >>> _distinct([np.array([1, 0, 1, 1]), np.array([1, 1, 1, 0])])
    (array([1, 3, 0]), array([1, 1, 2]))
    """
    rows = len(columns[0])
    numbers, kinds = np.zeros(rows, dtype=np.int64), 1
    for codes in columns:
        size = int(codes.max(initial=0)) + 1
        if size > 1:
            numbers *= size
            numbers += codes
            kinds *= size
        if kinds > rows:
            # Numbering only those that occur bounds the memory, and rules out an overflow.
            numbers, present = pd.factorize(numbers)
            kinds = len(present)
    counts, firsts = np.bincount(numbers, minlength=kinds), np.full(kinds, rows)
    np.minimum.at(firsts, numbers, np.arange(rows))
    return firsts[counts > 0], counts[counts > 0]


def fits(outcomes: pd.DataFrame, game: Bimatrix) -> bool:
    shapes = np.array([seat.payoffs.shape for seat in game.seats])[outcomes["role"]]
    return bool((outcomes[_MOVES] < shapes).all(axis=None)) and not _misfits(outcomes, game).any()


def _misfits(outcomes: pd.DataFrame, game: Bimatrix) -> Flags:
    """Say what is off the line through the usual payoffs of the worst and the best outcome."""
    misfits = pd.Series(False, index=outcomes.index)
    for _, part in outcomes.groupby(_stratum(outcomes), observed=True):
        seat = game.seats[seats_of(part)[0]]
        declared = seat.scaled_payoffs[part["action"], part["opponent_action"]]
        low, high = (
            part["payoff"][part["rounds"][declared == end].idxmax()]
            for end in (declared.min(), declared.max())
        )
        span = np.ptp(declared)
        expected = low + (high - low) * (declared - declared.min()) / (span or 1)
        off = (part["payoff"] - expected).abs() > _TOLERANCE * (high - low)
        misfits[part.index] = off | (span > 0 and high <= low)
    return misfits.to_numpy()


def _other_readings(
    table: Table, outcomes: pd.DataFrame, reading: Reading, game: Bimatrix
) -> Iterator[tuple[str, pd.DataFrame]]:
    other = dict(zip(game.roles, reversed(game.roles), strict=True))

    def opposite(role: str) -> str:
        return other[game.roles[game.role_index(role)]]

    roles = {word: opposite(role) for word, role in reading.roles.items()} or other
    setting = f"role: {opposite(reading.role)}" if reading.role else f"roles: {_flow(roles)}"
    shared = game.seats[0].actions == game.seats[1].actions
    swap = {"role": opposite(reading.role)} if reading.role else {"roles": roles}
    # Where the roles' actions differ, the words may not even be legal the other way round.
    with suppress(TomfitError):
        swapped = coded_trials(table, reading.model_copy(update=swap), game)
        swapped = with_treatments(table, swapped, game)
        yield f"swap the roles, with data.{setting}", payoff_outcomes(table, swapped)
    turned = outcomes.rename(columns=dict(zip(_MOVES, reversed(_MOVES), strict=True)))
    yield "exchange data.columns.action and data.columns.opponent_action", turned
    yield "name the subject's payoff, not the opponent's", turned.assign(role=1 - turned["role"])
    yield from _exchanged_treatments(outcomes, game)
    for role, seat in list(enumerate(game.seats))[: 1 if shared else 2]:
        if len(seat.actions) > _MOST_ACTIONS_TO_PERMUTE:
            continue
        for order in list(permutations(range(len(seat.actions))))[1:]:
            moved = {
                seat.actions[old]: seat.actions[new] for old, new in enumerate(order) if old != new
            }
            change = ", ".join(f"{old} to {new}" for old, new in moved.items())
            hers = (outcomes["role"] == role) | shared
            his = (outcomes["role"] != role) | shared
            relabelled = outcomes.assign(
                action=_reordered(outcomes["action"], order, hers),
                opponent_action=_reordered(outcomes["opponent_action"], order, his),
            )
            yield f"in data.actions, change the meanings {change}", relabelled


def _exchanged_treatments(
    outcomes: pd.DataFrame, game: Bimatrix
) -> Iterator[tuple[str, pd.DataFrame]]:
    names = game.treatments.names if game.treatments else []
    if len(names) > _MOST_TREATMENTS_TO_EXCHANGE:
        return
    for one, other in combinations(range(len(names)), 2):
        exchanged = outcomes.replace({TREATMENT: {one: other, other: one}})
        yield f"in game, exchange the payoffs of {names[other]} and {names[one]}", exchanged


def _reordered(moves: pd.Series, order: tuple[int, ...], where: pd.Series) -> Integers:
    return np.where(where, np.take(order, moves, mode="clip"), moves)


def _flow(mapping: dict[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in mapping.items()) + "}"
