"""Tell the words that mark a missed move from the actions."""

import re

import numpy as np
import pandas as pd

from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.outcomes import outcomes_of, usual_values

_MISSED = re.compile(r"-9+|time.?out|miss(ed|ing)?|none|no.?response|[-.?]|\[\]")


def actions_in(guesses: Guesses, heading: str) -> set[str]:
    return {word for word in guesses.values(heading) if not _MISSED.fullmatch(word)}


def missed_marks(guesses: Guesses, own: np.ndarray, other: np.ndarray) -> set[str]:
    """Return the words that mark a missed move.

    One that could be an action must be rare, and have one outcome whatever the other did.
    """
    shares = pd.Series([*own, *other]).value_counts(normalize=True).drop("", errors="ignore")
    marks = set(filter(_MISSED.fullmatch, shares.index))
    shares = shares.drop(list(marks))
    outcomes = [outcome for outcome in outcomes_of(guesses, own, other) if outcome.is_hers]
    for word in {"-1", "0", "9", "99", "999", "x"} & set(shares.index):
        usual, rows = shares.drop(word), own == word
        is_rare = 2 <= len(usual) <= 3 and shares[word] < usual.min() / 5
        if is_rare and all(
            usual_values(outcome.values[rows], [other[rows]]) is None for outcome in outcomes
        ):
            marks.add(word)
    return marks
