"""Bring a table of model scores, long or wide and from any tool, into one long form."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tomfit.data.cells import BadCell
from tomfit.data.formats.sheet import heading_key
from tomfit.data.numbers import NumberReader
from tomfit.data.trials import ALL
from tomfit.errors import TomfitError, listed, suggestion

TO_LOG_EVIDENCE = {
    "log_evidence": 1.0,
    "max_log_likelihood": 1.0,
    "negative_log_likelihood": -1.0,
    "aic": -0.5,
    "bic": -0.5,
}
_SHORT_KINDS = {
    **dict.fromkeys(["marginal", "evidence", "lme", "free_energy"], "log_evidence"),
    **dict.fromkeys(["max_likelihood", "log_likelihood", "loglik"], "max_log_likelihood"),
    **dict.fromkeys(["nll", "neg_log_likelihood"], "negative_log_likelihood"),
}
SUBJECT_HEADINGS = ("subject", "subjects", "subject_id", "participant", "participant_id", "id")
MODEL_HEADINGS = ("strategy", "model", "strategies", "models", "model_name")
_DEFAULTS = {"player": "subject", "group": ALL, "condition": ALL}
_LIKE_A_SUBJECT = re.compile(r"(s|sub|subj|subject|p|pp|participant|id)[-_ .]?\d+")
_LIKE_A_MODEL = re.compile(r"(m|model|tom|bayes_tom)[-_ .]?\d+|nash|biased|\w+_regarding")


@dataclass
class Scores:
    """A table on its way to the long form, with what had to be assumed about it."""

    frame: pd.DataFrame
    name: str
    locate: Callable[[int], str]
    notes: list[str] = field(default_factory=list)


def score_key(heading: object) -> str:
    key = re.sub(r"[- ]", "_", heading_key(heading))
    return _SHORT_KINDS.get(key, key)


def long_evidence(scores: Scores, kind: str | None, models_in: str | None) -> pd.DataFrame:
    """Return player, subject, group, condition, strategy and log_evidence, checked."""
    if kind is not None and score_key(kind) not in TO_LOG_EVIDENCE:
        raise TomfitError(f'"{kind}" is not a kind of score. {suggestion(kind, TO_LOG_EVIDENCE)}')
    if models_in not in (None, "rows", "columns"):
        raise TomfitError(f'models_in must be "rows" or "columns", not {models_in!r}.')
    frame, declared = scores.frame, score_key(kind or "log_evidence")
    if frame.empty:
        raise TomfitError(f"{scores.name}: the table is empty.\nGive a score for each model.")
    if len(twice := frame.columns[frame.columns.duplicated()]):
        raise TomfitError(f'{scores.name}: two columns are named "{twice[0]}".\nRename one.')
    subject, model = _find(frame, SUBJECT_HEADINGS), _find(frame, MODEL_HEADINGS)
    labels = {key: column for key in _DEFAULTS if (column := _find(frame, [key])) is not None}
    if subject is None and "player" in labels:
        subject = labels.pop("player")
    if subject is not None and model is not None:
        long = _from_long(scores, labels | {"subject": subject, "strategy": model}, declared)
    else:
        long = _from_wide(scores, labels, subject, model, models_in)
    long["log_evidence"] *= TO_LOG_EVIDENCE[declared]
    long = long.assign(**{key: value for key, value in _DEFAULTS.items() if key not in long})
    check_comparable(long, scores.locate)
    if kind is None and (long["log_evidence"] > 0).all():
        scores.notes.append(
            "All scores are positive, and were taken as log-evidence: higher is better. "
            "If they are BIC, AIC or negative log-likelihoods, declare their kind."
        )
    return long.reset_index(drop=True)


def check_comparable(long: pd.DataFrame, locate: Callable[[int], str] | None = None) -> None:
    """Refuse evidence that model selection cannot use. `locate` is given a row's index."""

    def refuse(faulty: pd.Series, problem: str, remedy: str) -> None:
        if faulty.any():
            at = int(faulty.argmax())
            row, place = long.iloc[at], f"{locate(long.index[at])}: " if locate else ""
            where = "" if row["condition"] == ALL else f' in condition "{row["condition"]}"'
            fault = problem.format(model=row["strategy"], absent=absent(row))
            raise TomfitError(f'{place}subject "{row["subject"]}"{where} {fault}.\n{remedy}.')

    def absent(row: pd.Series) -> str:
        own = long.loc[(long[unit] == row[unit]).all(axis=1), "strategy"]
        return listed(f'"{name}"' for name in long["strategy"].unique() if name not in set(own))

    unit = ["player", "subject", "condition"]
    values = long["log_evidence"]
    by_unit = long.groupby(unit, sort=False, observed=True)["log_evidence"]
    refill = "Fit that model again, or leave out the subject or the model"
    refuse(
        long.duplicated([*unit, "strategy"]),
        'has a second score for "{model}"',
        "A subject counts once: tell her rows apart in a column named condition",
    )
    refuse(values.isna(), 'has no score (NaN) for "{model}"', refill)
    refuse(values == np.inf, 'has an infinitely good score for "{model}"', "Check its kind")
    refuse(
        by_unit.transform("size") < long["strategy"].nunique(), "has no score for {absent}", refill
    )
    refuse(
        by_unit.transform("max") == -np.inf,
        'is impossible under "{model}" and every other model',
        "Add a model that can explain her, or leave her out",
    )


def _find(frame: pd.DataFrame, headings: Iterable[str]) -> object | None:
    columns = {score_key(column): column for column in frame.columns}
    return next((columns[heading] for heading in headings if heading in columns), None)


def _from_long(scores: Scores, labels: dict[str, object], kind: str) -> pd.DataFrame:
    frame = scores.frame
    rest = [column for column in frame.columns if column not in labels.values() and column != ""]
    column = _find(frame, [kind])
    if column is None and len(rest) == 1 and score_key(rest[0]) not in TO_LOG_EVIDENCE:
        column = rest[0]
    if column is None:
        raise TomfitError(
            f'{scores.name}: there is no column "{kind}" among: {listed(rest)}.\n'
            "Declare the kind of score, and name its column after that kind."
        )
    long = _labels(scores, labels).assign(log_evidence=_numbers(scores, [column])[:, 0])
    if "rounds" in frame and "chance_log_likelihood" in frame:
        silent = _numbers(scores, ["rounds"])[:, 0] == 0
        if silent.any():
            scores.notes.append(
                f"Left out for want of moves: {listed(set(long['subject'][silent]))}."
            )
        return long[~silent]
    return long


def _from_wide(
    scores: Scores, labels: dict[str, object], subject: object, model: object, models_in: str | None
) -> pd.DataFrame:
    frame = scores.frame
    rest = [column for column in frame.columns if column not in labels.values()]
    naming = next((one for one in (subject, model) if one is not None), None)
    if naming is None:
        naming = _row_names(scores, rest)
    columns = [column for column in rest if column != naming and column != ""]
    if not columns:
        raise TomfitError(f"{scores.name}: no column holds scores.\nGive a column to each model.")
    rows = _labels(scores, labels if naming is None else labels | {"row": naming})
    if naming is None:
        rows["row"] = frame.index
    if models_in is None:
        by_look = subject is None and _models_seem_rows(rows["row"], columns)
        models_in = "rows" if model is not None or by_look else "columns"
    down, across = ("strategy", "subject") if models_in == "rows" else ("subject", "strategy")
    long = rows.rename(columns={"row": down}).loc[rows.index.repeat(len(columns))]
    values = _numbers(scores, columns).ravel()
    return long.assign(**{across: columns * len(rows)}, log_evidence=values)


def _row_names(scores: Scores, columns: list[object]) -> object | None:
    """Find the column that names the rows, where its heading does not say so."""
    if "" in columns or not columns:
        return "" if columns else None
    if pd.api.types.is_float_dtype(scores.frame[columns[0]]):
        return None
    texts = scores.frame[columns[0]].astype(str)
    if not texts.str.fullmatch(r"(?i)[-+\u2212]?([\d.,' ]+(e[-+]?\d+)?|inf|nan|na|)").all():
        return columns[0]
    counts = [scores.frame[column].astype(str).str.isdecimal().all() for column in columns]
    if counts[0] and not all(counts) and texts.nunique() > 1:
        scores.notes.append(f'The column "{columns[0]}" was taken to name the rows.')
        return columns[0]
    return None


def _models_seem_rows(rows: Iterable[object], columns: Iterable[object]) -> bool:
    def lean(names: Iterable[object]) -> int:
        keys = [heading_key(name) for name in names]
        if any(map(_LIKE_A_MODEL.fullmatch, keys)):
            return 2
        if all(map(_LIKE_A_SUBJECT.fullmatch, keys)):
            return -2
        return -1 if all(key.isdecimal() for key in keys) else 0

    return lean(rows) > lean(columns)


def _labels(scores: Scores, columns: dict[str, object]) -> pd.DataFrame:
    labels = pd.DataFrame({key: np.asarray(scores.frame[name]) for key, name in columns.items()})
    for row, at in np.argwhere((labels.isna() | (labels == "")).to_numpy())[:1]:
        heading = list(columns.values())[at]
        raise TomfitError(f'{scores.locate(row)}, column "{heading}": it is empty.\nFill it in.')
    return labels.reindex(range(len(scores.frame)))


def _numbers(scores: Scores, columns: list[object]) -> np.ndarray:
    block = scores.frame[columns]
    if all(map(pd.api.types.is_numeric_dtype, block.dtypes)):
        return block.to_numpy(dtype=float, na_value=np.nan)
    texts = [[str(cell) for cell in row] for row in block.fillna("").to_numpy()]
    read = NumberReader(text for row in texts for text in row)
    if read.is_in_doubt:
        scores.notes.append("Commas in the scores were read as decimal marks.")
    values = np.empty(block.shape)
    for row, column in np.ndindex(block.shape):
        try:
            values[row, column] = read(texts[row][column])
        except BadCell as problem:
            place = f'{scores.locate(row)}, column "{columns[column]}"'
            raise TomfitError(f"{place}: {problem}") from None
    return values
