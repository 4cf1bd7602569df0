"""Number the rounds where the table does not, or not for each role."""

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import round_number, translate
from tomfit.data.table import Table

ROLES_ALTERNATE = (
    "Roles alternate. Each role has a history of its own, whose rounds were numbered anew."
)
# Where each role is a condition, the column with the rest of the condition.
BESIDE_ROLE = "condition beside the role"


def shared_stretch(table: Table) -> list[str]:
    """Return the columns within which rounds are counted, and which partners have in common."""
    block = "supergame" if "supergame" in table.frame else "block"
    return [key for key in ("condition", block) if key in table.frame]


def consecutive_rows(stretches: Integers, rounds: Integers) -> tuple[Integers, Integers]:
    """Return the rows whose next round is in their stretch, and the rows of those next rounds."""
    order = np.lexsort((rounds, stretches))
    follows = (np.diff(stretches[order]) == 0) & (np.diff(rounds[order]) == 1)
    return order[:-1][follows], order[1:][follows]


def with_rows_numbered(table: Table, counted: Flags) -> Table:
    """Count each block's rows in their order.

    Each file starts at 1, so that two files of one block are refused: their order is unknown.
    """
    keys = [table.frame[key] for key in ("file", "subject", *shared_stretch(table))]
    rows = table.frame.groupby([*keys, counted], sort=False, observed=True)
    return table.with_columns(round=rows.cumcount() + 1)


def with_rounds_by_role(table: Table, role_is: str = "block") -> Table:
    """Where roles alternate, a round in the other role is no gap in this one's history.

    Each role is a block, or else a condition.
    """
    frame = table.frame
    shared = [
        BESIDE_ROLE if key == role_is == "condition" else key for key in shared_stretch(table)
    ]
    keys = [frame[key] for key in ("subject", *shared)]
    played = pd.DataFrame(
        {
            "stretch": frame.groupby(keys, observed=True).ngroup(),
            "round": translate(table, "round", round_number),
            "role": pd.factorize(frame[role_is])[0],
        }
    ).sort_values(["stretch", "round"])
    stretches = played.groupby("stretch")
    swaps = (stretches["role"].diff().fillna(0) != 0).groupby(played["stretch"]).sum()
    if played.duplicated(["stretch", "round"]).any() or not np.any(swaps > 1):
        return table
    in_other_role = stretches.cumcount() - played.groupby(["stretch", "role"]).cumcount()
    return table.with_columns(round=played["round"] - in_other_role).with_note(ROLES_ALTERNATE)
