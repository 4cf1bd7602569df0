"""Notice a covariate or a fitted parameter that would pass for a model, or for a subject."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from tomfit.arrays import Floats
from tomfit.data.formats.sheet import heading_key
from tomfit.data.scores.signs import NEARLY_ALL
from tomfit.data.scores.table import OUR_MODEL, Scores, score_key
from tomfit.errors import TomfitError

_MEASURE = (
    r"acc(uracy)?|correct|errors?|hit_?rate|win_?rate|performance|earnings|age|sex|gender|iq|bmi"
    r"|education|rts?|(reaction|response)_?times?|latency|duration|learning_?rate|temperature"
    r"|trials|rounds|obs(ervations)?|missed|par(am(eter)?)?s|(pseudo_?)?r2"
)
_QUALIFIER = r"mean|median|avg|average|total|n|num|number_of|p|prop|pct|perc(ent)?|fitted|inverse"
_UNIT = r"mean|median|avg|sd|ms|s|sec|years?|yrs|months|pct|percent|rate|score"
_COVARIATE = re.compile(rf"(({_QUALIFIER})_?)?({_MEASURE})(_*\(?({_UNIT}|%)\)?)?")

# Ratios of scores. One model is seldom twice as good as all others, for nearly every subject.
_ALIKE, _FAR, _OTHER_UNITS = 1.25, 2, 20
# Beyond this size a column is clearly not one of proportions.
_LARGE = 3
_CLOSE_CORRELATION, _LOOSE_CORRELATION = 0.9, 0.5
_FEWEST_TO_CORRELATE = 8
# Comparing takes every pair of models, and a covariate stands out among a few as well.
_MOST_COMPARED = 12


def is_named_as_covariate(name: object) -> bool:
    """
    >>> [is_named_as_covariate(name) for name in ("Mean RT (ms)", "nTrials", "rt_model", "beta")]
    [True, True, False, False]
    """
    return bool(_COVARIATE.fullmatch(score_key(name)))


def note_stray_models(
    scores: Scores, written: pd.DataFrame, to_evidence: float, is_wide: bool
) -> list[object]:
    """Note the columns of units x models that seem to hold no scores, and return them.

    Odd numbers alone may be a model's, and so may an odd name. A wide table with both is refused.
    """
    named = [name for name in written if is_named_as_covariate(name)]
    columns = {name: written[name].to_numpy(dtype=float) for name in written}
    strays = []
    is_relative = _is_relative(written.drop(columns=named).to_numpy(dtype=float) * to_evidence)
    for name, values in columns.items():
        if OUR_MODEL.fullmatch(heading_key(name)):
            continue
        others = [other for key, other in columns.items() if key != name and key not in named]
        oddity = _oddity(values, others[:_MOST_COMPARED], to_evidence, is_relative)
        if oddity and name in named and is_wide:
            raise TomfitError(
                f'{scores.name}: "{name}" is no score of a model, by its name and since {oddity}.\n'
                "Remove it; or, if it is a model, rename it or give the table in long form."
            )
        if oddity or name in named:
            strays.append(name)
            reason = oddity or "it is named like a covariate"
            scores.notes.append(
                f'"{name}" was compared as a model, but {reason}. '
                "If it is no model's score, the results are wrong: remove it."
            )
    return strays


def note_stray_subjects(scores: Scores, written: pd.DataFrame) -> None:
    """A wide table may describe its models too, as by their numbers of parameters."""
    is_share = ((written > 0) & (written <= 1)).all(axis=1)
    others_are_large = written.abs().median(axis=None) > _OTHER_UNITS
    for subject in written.index.unique("subject"):
        # Two letters may be her initials.
        if len(str(subject)) > 2 and is_named_as_covariate(subject):
            _note_subject(scores, subject, "it is named like a covariate")
    if others_are_large:
        for subject in written.index[is_share].unique("subject")[:_MOST_COMPARED]:
            _note_subject(scores, subject, "its values lie between 0 and 1, unlike the others'")


def _note_subject(scores: Scores, subject: object, reason: str) -> None:
    scores.notes.append(
        f'"{subject}" was counted as a subject, but {reason}. If it is none, remove it.'
    )


def _is_relative(evidence: Floats) -> bool:
    """Say whether each subject's scores were shifted, so that their size and sign mean nothing."""
    if not evidence.size:
        return False
    has_zero = (evidence == 0).any(axis=1)
    is_centred = np.abs(evidence.sum(axis=1)) < 0.02
    is_normalised = np.abs(logsumexp(evidence, axis=1)) < 0.02
    return bool(has_zero.all() or is_centred.all() or is_normalised.all())


def _oddity(
    values: Floats, others: list[Floats], to_evidence: float, is_relative: bool
) -> str | None:
    """Say what sets these values apart from the others. Being much worse does not."""
    is_finite = np.isfinite([values, *others]).all(axis=0)
    values, others = values[is_finite], [other[is_finite] for other in others]
    others = [other for other in others if other.any()]
    if len(values) < 2 or not others or not values.any():
        return None
    span = f"its values ({values.min():.3g} to {values.max():.3g})"
    is_share = values.min() >= 0 and values.max() <= 1 and np.median(values) > 0
    if is_share and np.median([_size(other) for other in others] + [_LARGE]) > _LARGE:
        return f"{span} look like proportions"
    is_whole = [bool((column == column.round()).all()) for column in (values, *others)]
    if is_whole[0] and values.min() >= 0 and len(values) > 2 and not all(is_whole):
        return f"{span} are whole numbers, unlike the others"
    if is_relative:
        return None
    evidence, rivals = values * to_evidence, [other * to_evidence for other in others]
    if _has_other_sign(evidence, rivals):
        return f"{span} have the opposite sign to the others"
    if _has_other_scale(evidence, rivals):
        return f"{span} are on another scale than the others"
    if _goes_its_own_way(evidence, rivals):
        return f"{span} do not rise and fall with the others from subject to subject"
    return None


def _has_other_sign(evidence: Floats, rivals: list[Floats]) -> bool:
    negative = [rival for rival in rivals if (rival < 0).all()]
    return bool((evidence > 0).all()) and len(negative) >= min(2, len(rivals))


def _has_other_scale(evidence: Floats, rivals: list[Floats]) -> bool:
    """Say whether it is far from two models that agree, with no model to bear it out."""
    if _size(evidence) > _LARGE and any(
        _ratio(evidence, rival) < _ALIKE or _correlation(evidence, rival) > _CLOSE_CORRELATION
        for rival in rivals
    ):
        return False

    def is_far_from(rival: Floats) -> bool:
        is_far_ahead = (evidence > rival).mean() >= NEARLY_ALL and _ratio(evidence, rival) > _FAR
        is_tiny = np.abs(evidence).max() * _OTHER_UNITS < _size(rival)
        return _size(rival) > _LARGE and (is_tiny or is_far_ahead)

    far = [rival for rival in rivals if is_far_from(rival)]
    if len(rivals) == 1:
        return bool(far) and _size(evidence) <= _LARGE
    return any(_ratio(*pair) < _FAR for pair in combinations(far, 2))


def _goes_its_own_way(evidence: Floats, rivals: list[Floats]) -> bool:
    """Subjects who differ widely under the other models, as by length, do so under any."""
    wide = [rival for rival in rivals if rival.std() > 2 * evidence.std() > 0]
    return (
        len(wide) >= max(2, len(rivals) - 1)
        and (evidence > np.max(wide, axis=0)).mean() > 0.5
        and all(_correlation(*pair) > _CLOSE_CORRELATION for pair in combinations(wide, 2))
        and all(_correlation(evidence, rival) < _LOOSE_CORRELATION for rival in rivals)
    )


def _size(values: Floats) -> float:
    return float(np.median(np.abs(values)))


def _ratio(one: Floats, other: Floats) -> float:
    """Return the median of the larger size over the smaller. Opposite signs count as infinity."""
    smaller, larger = np.sort(np.abs([one, other]), axis=0)
    has_one_sign = np.sign(one) * np.sign(other) > 0
    ratios = np.divide(larger, smaller, out=np.full(len(one), np.inf), where=has_one_sign)
    return float(np.median(ratios))


def _correlation(one: Floats, other: Floats) -> float:
    if len(one) < _FEWEST_TO_CORRELATE or not (np.ptp(one) and np.ptp(other)):
        return 0.0
    return float(np.corrcoef(one, other)[0, 1])
