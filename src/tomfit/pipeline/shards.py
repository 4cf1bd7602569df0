"""Cut trials into shards that are named by their content."""

import hashlib

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.fingerprints import fingerprint


def cut_into_shards(trials: pd.DataFrame, most_rounds: int) -> dict[str, Integers]:
    """Return the rows of each shard, under the hash of those rows.

    Subjects are halved by the bits of their names' hashes until each part is small enough, so a
    change to one subject leaves the other shards as they were.
    """
    subjects = trials["subject"].cat.codes.to_numpy()
    sizes = np.bincount(subjects)
    starts = np.cumsum(sizes) - sizes
    hashes = np.array(
        [int(fingerprint(name)[:15], 16) for name in trials["subject"].cat.categories]
    )
    shards = {}
    pending = [(np.arange(len(sizes)), 0)]
    while pending:
        members, bit = pending.pop()
        if len(members) > 1 and sizes[members].sum() > most_rounds and bit < 60:
            side = (hashes[members] >> bit) & 1
            pending += [(members[side == half], bit + 1) for half in (0, 1)]
        elif len(members):
            rows = np.concatenate([starts[one] + np.arange(sizes[one]) for one in members])
            shards[_content_hash(trials.iloc[rows])] = rows
    return shards


def _content_hash(trials: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for _, column in trials.items():
        codes, distinct = pd.factorize(column)
        digest.update(
            fingerprint(list(map(str, distinct))).encode() + codes.astype("<i8").tobytes()
        )
    return digest.hexdigest()[:20]
