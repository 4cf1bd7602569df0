"""Give each subject, model and family one spelling, as in a table of trials."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from tomfit.data.scores.table import Scores
from tomfit.data.spellings import one_spelling
from tomfit.errors import TomfitError
from tomfit.games.labels import folded

_CELL = ["player", "subject", "condition", "strategy"]


def with_one_spelling(long: pd.DataFrame, scores: Scores) -> pd.DataFrame:
    """Merge the names of subjects and of models. The index says where each score stood."""
    for column, what in (("subject", "subjects"), ("strategy", "models")):
        names, note = one_spelling(long[column], what)
        if note is None:
            continue
        merged = long.assign(**{column: names.array}, written=long[column].array)
        # Joining wide tables leaves a blank under each spelling that a row did not use.
        filled = merged.groupby(_CELL, observed=True)["log_evidence"].transform("count")
        merged = merged[(merged["log_evidence"].notna() | (filled == 0)).to_numpy()]
        clashes = merged.duplicated(_CELL) & ~merged.duplicated([*_CELL, "written"])
        clashes = clashes.to_numpy() & merged["log_evidence"].notna().to_numpy()
        if not clashes.any():
            is_spare = merged.duplicated(_CELL) & merged["log_evidence"].isna().to_numpy()
            long = merged[~is_spare.to_numpy()].drop(columns="written")
            scores.notes.append(note)
        elif scores.is_file:
            raise _clash(merged, int(clashes.argmax()), what, scores)
        # A notebook's trials keep such names apart, so the evidence from them must too.
    return long


def _clash(merged: pd.DataFrame, at: int, what: str, scores: Scores) -> TomfitError:
    row = merged.iloc[at]
    first = merged.loc[(merged[_CELL] == row[_CELL]).all(axis=1).to_numpy(), "written"].iloc[0]
    return TomfitError(
        f'{scores.locate(merged.index[at])}: the {what} "{first}" and "{row["written"]}" differ '
        "only in case or Unicode form, and so are one, but each has a score here.\n"
        "Remove one, or give them different names."
    )


def families_as_spelled(
    families: Mapping[str, Sequence[str]] | None, models: Iterable[object]
) -> tuple[dict[str, list[str]], list[str]]:
    """Return the families with their members spelled as the models are, and notes.

    >>> families_as_spelled({"simple": ["RW"], "deep": ["tom1"]}, ["rw", "ToM1"])
    ({'simple': ['rw'], 'deep': ['ToM1']}, [])
    """
    if not families:
        return {}, []
    exact = {str(model) for model in models}
    spelled = {folded(model): model for model in sorted(exact)}
    names, note = one_spelling(pd.Series(list(families)), "families")
    merged: dict[str, list[str]] = {}
    for name, members in zip(names, families.values(), strict=True):
        own = [
            model if model in exact else spelled.get(folded(model), model)
            for model in map(str, members)
        ]
        merged.setdefault(name, []).extend(own)
    return merged, [note] if note else []
