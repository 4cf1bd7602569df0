"""Bring any table of scores into one long form."""

import pandas as pd

from tomfit.data.scores.checks import check_comparable
from tomfit.data.scores.names import with_one_spelling
from tomfit.data.scores.signs import sign_notes
from tomfit.data.scores.strays import is_named_as_covariate, note_stray_models, note_stray_subjects
from tomfit.data.scores.table import TO_LOG_EVIDENCE, Scores, score_key
from tomfit.data.scores.wide import from_wide
from tomfit.data.trials import ALL
from tomfit.errors import TomfitError, listed, suggestion

_DEFAULTS = {"player": "subject", "group": ALL, "condition": ALL}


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
    keys = [*_DEFAULTS, "subject", "strategy"]
    labels = {key: column for key in keys if (column := scores.find(key)) is not None}
    if "subject" not in labels and "player" in labels:
        labels["subject"] = labels.pop("player")
    is_wide = not {"subject", "strategy"} <= set(labels)
    long = from_wide(scores, labels, models_in) if is_wide else _from_long(scores, labels, declared)
    long = long.assign(**{key: value for key, value in _DEFAULTS.items() if key not in long})
    long = with_one_spelling(long, scores)
    if long["strategy"].nunique() < 2:
        raise TomfitError(
            f"{scores.name}: fewer than two models have scores.\n"
            "Give subjects x models, or the columns subject, model and the score."
        )
    long["log_evidence"] *= TO_LOG_EVIDENCE[declared]
    check_comparable(long, scores.locate)
    long = long.reset_index(drop=True)
    _note_doubts(scores, long, declared if kind else None, is_wide)
    return long


def _note_doubts(scores: Scores, long: pd.DataFrame, kind: str | None, is_wide: bool) -> None:
    unit, factor = ["player", "subject", "condition"], TO_LOG_EVIDENCE[kind or "log_evidence"]
    evidence = long.pivot(index=unit, columns="strategy", values="log_evidence")
    # tomfit's own evidence has only models.
    if "family" not in long:
        strays = note_stray_models(scores, evidence / factor, factor, is_wide)
        if len(strays) < evidence.shape[1]:
            evidence = evidence.drop(columns=strays)
    if is_wide:
        note_stray_subjects(scores, evidence / factor)
    scores.notes += sign_notes(evidence, kind)


def _from_long(scores: Scores, labels: dict[str, object], kind: str) -> pd.DataFrame:
    frame = scores.frame
    rest = [
        column for column in frame.columns if column not in labels.values() and score_key(column)
    ]
    column = scores.find(kind) or scores.find(kind.removeprefix("vba_"))
    if column is None and len(rest) == 1 and score_key(rest[0]) not in TO_LOG_EVIDENCE:
        column = rest[0]
        if is_named_as_covariate(column):
            scores.notes.append(
                f'The column "{column}" was taken as the score, but it is named like a covariate.'
            )
    if column is None:
        raise TomfitError(
            f'{scores.name}: there is no column "{kind}" among: {listed(rest)}.\n'
            "Declare the kind of score, and name its column after that kind."
        )
    is_ours = {"rounds", "chance_log_likelihood", "family"} <= set(frame.columns)
    long = scores.labels(labels | ({"family": "family"} if is_ours else {}))
    long["log_evidence"] = scores.numbers([column])[:, 0]
    if is_ours and (silent := scores.numbers(["rounds"])[:, 0] == 0).any():
        scores.notes.append(
            f"Left out for want of moves: {listed(long['subject'][silent].unique())}."
        )
        return long[~silent]
    return long
