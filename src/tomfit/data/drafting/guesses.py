"""What has been settled of a table's columns so far, what is left open, and why."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.drafting.headings import words_in
from tomfit.data.formats.sheet import heading_key
from tomfit.errors import listed


@dataclass
class Guesses:
    # Each cell as labels are compared, with "" for every kind of empty one.
    frame: pd.DataFrame
    columns: dict[str, list[str]] = field(default_factory=dict)
    # Why a key's choice is only a guess.
    doubts: dict[str, str] = field(default_factory=dict)
    # What the user has to decide of a key.
    questions: dict[str, str] = field(default_factory=dict)
    # Where each role has a column of moves: the table's words for the roles, in their order.
    roles_of_actions: list[str] = field(default_factory=list)

    def values(self, heading: str) -> set[str]:
        return set(self.frame[heading].unique()) - {""}

    def filled(self, heading: str) -> Flags:
        return np.asarray(self.frame[heading] != "")

    def groups(self, headings: Iterable[str]) -> Integers:
        """Number the distinct combinations of these columns' values, in order of appearance."""
        codes = np.zeros(len(self.frame), dtype=np.int64)
        for heading in headings:
            cells = self.frame[heading].array
            codes = pd.factorize(codes * len(cells.categories) + cells.codes)[0]
        return codes

    def varies_within(self, heading: str, others: Sequence[str]) -> bool:
        filled = self.filled(heading)
        finer, coarser = self.groups([*others, heading])[filled], self.groups(others)[filled]
        return len(np.unique(finer)) > len(np.unique(coarser))

    def are_equivalent(self, some: Sequence[str], others: Sequence[str]) -> bool:
        return np.array_equal(self.groups(some), self.groups(others))

    def of(self, *keys: str) -> list[str]:
        return [*dict.fromkeys(heading for key in keys for heading in self.columns.get(key, []))]

    @property
    def unused(self) -> list[str]:
        taken = self.of(*self.columns)
        return [name for name in self.frame if name not in taken and not is_placeholder(name)]

    def named(self, words: Collection[str], but_not: Collection[str] = ()) -> list[str]:
        """Return the unused columns whose headings have one of some words and none of others."""
        return [
            heading
            for heading in self.unused
            if not words_in(heading).isdisjoint(words) and words_in(heading).isdisjoint(but_not)
        ]

    def settle(self, key: str, headings: Sequence[str], doubt: str) -> None:
        if headings:
            self.columns[key], self.doubts[key] = [*headings], doubt
            self.questions.pop(key, None)

    def leave_open(self, key: str, question: str, candidates: Sequence[str] = ()) -> None:
        self.columns.pop(key, None)
        self.questions[key] = question + (f": {listed(candidates, 6)}?" if candidates else "")


def own_key(heading: str) -> str:
    return heading_key(heading).replace(" ", "_")


def is_placeholder(heading: str) -> bool:
    """Say whether a column of the sample came from the files' names, or from a wide header."""
    return bool(re.fullmatch(r"\{\w+\}", heading))
