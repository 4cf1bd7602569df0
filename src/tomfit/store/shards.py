"""Cut trials into shards that are named by their content."""

import hashlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.fingerprints import fingerprint

# Fixed, since fits are stored by shard: no setting may cut the trials in another way.
SHARD_ROUNDS = 50_000


def cut_into_shards(trials: pd.DataFrame, most_rounds: int = SHARD_ROUNDS) -> dict[str, Integers]:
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
            rows = np.concatenate([starts[member] + np.arange(sizes[member]) for member in members])
            shards[_content_hash(trials.iloc[rows])] = rows
    return shards


def batch_shards(rounds: Mapping[str, int], most_rounds: int) -> list[list[str]]:
    """Group shards, given their rounds, so that only a shard alone exceeds the limit.

    >>> batch_shards({"a": 2, "b": 3, "c": 9, "d": 1}, most_rounds=5)
    [['a', 'b'], ['c'], ['d']]
    """
    batches: list[list[str]] = []
    total = 0
    for shard, size in rounds.items():
        if not batches or total + size > most_rounds:
            batches.append([])
            total = 0
        batches[-1].append(shard)
        total += size
    return batches


def _content_hash(trials: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for _, column in trials.items():
        codes, distinct = pd.factorize(column)
        digest.update(
            fingerprint(list(map(str, distinct))).encode() + codes.astype("<i8").tobytes()
        )
    return digest.hexdigest()[:20]
