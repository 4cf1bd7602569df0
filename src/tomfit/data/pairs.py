"""Which subjects played each other, and so are not independent."""

import numpy as np
import pandas as pd

from tomfit.arrays import Integers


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
