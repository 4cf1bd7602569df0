"""Check that a player's blocks can be taken as one history."""

import numpy as np
import pandas as pd

from tomfit.data.table import Table
from tomfit.data.treatments import seats_of
from tomfit.data.trials import BLOCK, UNIT, continues, unit_in_words
from tomfit.games.matrix import Bimatrix


def check_seats_last(table: Table, trials: pd.DataFrame, game: Bimatrix) -> None:
    """Refuse a change of role or payoffs within a unit, unless it leaves her the same game.

    After one, she might keep her beliefs about the other, swap them for those about herself, or
    drop them, and no strategy says which.
    """
    firsts = trials[~continues(trials, BLOCK)]
    seats = seats_of(firsts)
    views = [
        (seat.actions, seat.other_actions, seat.payoffs.tolist(), seat.other_payoffs.tolist())
        for seat in game.seats
    ]
    kinds = np.array([*map(views.index, views)])[seats]
    for at in np.flatnonzero(continues(firsts, UNIT) & (kinds != np.roll(kinds, 1)))[:1]:
        one, other = firsts.iloc[at], firsts.iloc[at - 1]
        here = f'in block "{one["block"]}"'
        there = f'in block "{other["block"]}" ({table.locate(firsts.index[at - 1])})'
        if kinds[at] == views.index(views[seats[at - 1] ^ 1]) and one["role"] != other["role"]:
            roles = game.roles[one["role"]], game.roles[other["role"]]
            column, change = "role", f"is the {roles[0]} {here} but the {roles[1]} {there}"
            add = "add the role's column to data.columns.condition"
            how = add if table.is_file else 'put it in the column "condition"'
            if "partner" in table.frame:
                # Partners are matched within a condition, and theirs would differ.
                how = f"give each row the opponent's move, in place of the pair, and {how}"
            remedy = f"To carry it over within each role only, make the role a condition: {how}."
        else:
            column, change = "block", f"plays for other payoffs {here} than {there}"
            remedy = "Make each set of payoffs a condition, and give game.payoffs_by by condition."
        raise table.error(
            firsts.index[at],
            column,
            f"{unit_in_words(one)} {change}.\nWhat she learned in one has no clear meaning in "
            f"the other, so learning cannot carry over. {remedy} "
            "Or switch learning_carries_over off.",
        )


def partner_notes(table: Table, trials: pd.DataFrame) -> list[str]:
    if "partner" not in table.frame:
        return []
    cells = table.frame.iloc[trials.index]
    partners = pd.Series(cells["partner"].to_numpy(), trials.index)
    # One who is alone stands in for her partner.
    partners = partners.where(partners != cells["subject"].to_numpy())
    by_block = partners.groupby([trials[key] for key in BLOCK], observed=True).first()
    if by_block.groupby(level=UNIT, observed=True).nunique().max() < 2:
        return []
    return [
        "Partners change between blocks. Learning carries over, so a subject takes her new "
        "partner for the old one, and simulations give her one opponent throughout."
    ]
