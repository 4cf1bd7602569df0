"""Which subjects played each other, and so are not independent."""

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.cells import check_single_values

# In a notebook's table, subjects with the same value in this column are linked by having met.
PARTNERSHIP = "partnership"


def pairs_in(frame: pd.DataFrame) -> dict[str, int]:
    if not {"subject", PARTNERSHIP} <= set(frame.columns):
        return {}
    check_single_values(
        frame[PARTNERSHIP], PARTNERSHIP, lambda row: f"trials, row {frame.index[row]}"
    )
    linked = frame.groupby("subject", observed=True)[PARTNERSHIP].first()
    # One who has none is linked with no one.
    numbers = pd.factorize(linked)[0]
    numbers = np.where(numbers < 0, len(numbers) + np.arange(len(numbers)), numbers)
    return dict(zip(map(str, linked.index), numbers.tolist(), strict=True))


def pairs_of(subjects: pd.Series, partners: Integers) -> dict[str, int]:
    """Give one number to all who are linked by having met. It is empty if no one is.

    `partners` has each row's partner as a code of the categorical `subjects`, or -1.

    >>> pairs_of(pd.Series([*"abcd"], dtype="category"), np.array([2, -1, 3, 3]))
    {'a': 0, 'b': 1, 'c': 0, 'd': 0}
    """
    # Few studies need these, and every job would pay for importing them.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    names, own = subjects.cat.categories, subjects.cat.codes.to_numpy()
    met = (partners >= 0) & (partners != own)
    if not met.any():
        return {}
    graph = coo_array((np.ones(met.sum()), (own[met], partners[met])), (len(names), len(names)))
    numbers = connected_components(graph, directed=False)[1]
    return dict(zip(map(str, names), numbers.tolist(), strict=True))
