"""A table of scores as it was read, and what its headings and cells mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tomfit.arrays import Floats
from tomfit.data.cells import BadCell, check_single_values
from tomfit.data.formats.sheet import heading_key
from tomfit.data.numbers import NumberReader
from tomfit.data.spellings import one_spelling
from tomfit.errors import TomfitError

TO_LOG_EVIDENCE = {
    "log_evidence": 1.0,
    "max_log_likelihood": 1.0,
    "negative_log_likelihood": -1.0,
    "aic": -0.5,
    "bic": -0.5,
    # VBA puts both on the scale of log-evidence.
    "vba_aic": 1.0,
    "vba_bic": 1.0,
}
# As `heading_key` gives them.
OUR_MODEL = re.compile(r"(bayes )?tom\d+|nash|biased|\w+ regarding")
_SYNONYMS = {
    "log_evidence": r"marginal|evidence|lme|free_energy",
    "max_log_likelihood": r"max_likelihood|log_likelihood|loglik",
    "negative_log_likelihood": r"nll|neg_log_likelihood",
    "subject": r"(subj(ects?)?|sub|participants?|pp|vp)(_?(id|no|nr|num|code|name))?|[ps]?id",
    "strategy": r"(models?|strateg(y|ies))(_?(id|names?))?",
    "": r"unnamed:_\d+",
}


def score_key(heading: object) -> str:
    """Return tomfit's name for a heading.

    >>> score_key("Subj ID"), score_key("Model"), score_key("BIC")
    ('subject', 'strategy', 'bic')
    """
    key = re.sub(r"[-. ]", "_", heading_key(heading))
    return next((name for name, words in _SYNONYMS.items() if re.fullmatch(words, key)), key)


@dataclass
class Scores:
    frame: pd.DataFrame
    name: str
    locate: Callable[[int], str]
    is_file: bool = True
    # What had to be assumed.
    notes: list[str] = field(default_factory=list)

    def find(self, key: str) -> object | None:
        """Return the column of this meaning. tomfit's own name for it comes first."""
        columns = [column for column in self.frame.columns if score_key(column) == key]
        return key if key in columns else next(iter(columns), None)

    def labels(self, columns: dict[str, object]) -> pd.DataFrame:
        for heading in columns.values():
            check_single_values(self.frame[heading], heading, self.locate)
        labels = pd.DataFrame({key: np.asarray(self.frame[name]) for key, name in columns.items()})
        for row, at in np.argwhere((labels.isna() | (labels == "")).to_numpy())[:1]:
            heading = list(columns.values())[at]
            raise TomfitError(f'{self.locate(row)}, column "{heading}": it is empty.\nFill it in.')
        for key in {"group", "condition"} & set(labels):
            labels[key], note = one_spelling(labels[key], key)
            if note:
                self.notes.append(note)
        return labels.reindex(range(len(self.frame)))

    def numbers(self, columns: list[object]) -> Floats:
        block = self.frame[columns]
        if all(map(pd.api.types.is_numeric_dtype, block.dtypes)):
            return block.to_numpy(dtype=float, na_value=np.nan)
        texts = [["" if pd.isna(cell) else str(cell) for cell in row] for row in block.to_numpy()]
        read = NumberReader(text for row in texts for text in row)
        if read.is_in_doubt:
            self.notes.append("Commas in the scores were read as decimal marks.")
        values = np.empty(block.shape)
        for row, column in np.ndindex(block.shape):
            try:
                values[row, column] = read(texts[row][column])
            except BadCell as problem:
                place = f'{self.locate(row)}, column "{columns[column]}"'
                raise TomfitError(f"{place}: {problem}") from None
        return values
