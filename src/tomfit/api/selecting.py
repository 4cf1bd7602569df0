"""`bms` and `contrast`."""

from collections.abc import Mapping, Sequence
from typing import Any

from tomfit.analyses.group import (
    STOPPED_EARLY,
    Contrasts,
    ModelSelection,
    Question,
    evidence_matrix,
    find_contrasts,
    group_caveats,
    select_models,
    twin_caveats,
)
from tomfit.api.fits import warn
from tomfit.data.scores.files import load_evidence
from tomfit.data.scores.names import families_as_spelled
from tomfit.errors import TomfitError, listed
from tomfit.settings.faults import validated
from tomfit.study.arguments import plain


def bms(
    evidence: Any,
    prior: float | str = 1.0,
    method: str = "exact",
    *,
    kind: str | None = None,
    families: Mapping[str, Sequence[str]] | None = None,
    models_in: str | None = None,
    seed: int = 0,
) -> ModelSelection:
    """Estimate how frequent each model is in one population, by random-effects model selection.

    `evidence` is a long table (subject, strategy, log_evidence), subjects x models, or the path of
    either. `kind` declares other scores: "max_log_likelihood", "negative_log_likelihood", "aic",
    "bic", or VBA's "vba_aic" and "vba_bic", for which higher is better. `prior` is each model's
    count, "1/K" as in VBA, or "learned", which gives the better estimate of how common each model
    is. `method` is "exact" or "variational". tomfit's own strategies have their usual `families`
    unless others are given.

    >>> import pandas as pd, tomfit
    >>> scores = pd.DataFrame({"simple": [50, 50, 50, 90], "rich": [90, 90, 90, 50]})
    >>> tomfit.bms(scores, kind="bic").table["frequency"].round(2).to_dict()
    {'simple': 0.67, 'rich': 0.33}
    """
    question = _question(prior=prior, method=method, families=families, seed=seed)
    long, notes = load_evidence(evidence, kind, models_in)
    for column in ("player", "condition"):
        if len(levels := long[column].unique()) > 1:
            raise TomfitError(
                f"The evidence has several {column}s ({listed(levels)}), but a subject counts only "
                f"once.\nPass the rows of one {column}; tomfit.contrast compares conditions."
            )
    matrix = evidence_matrix(long)
    spelled, merged = families_as_spelled(question.families_of(long), matrix.columns)
    result = select_models(matrix, question.selector, spelled)
    stopped = [] if result.all_converged else [STOPPED_EARLY.format(where="")]
    warn([*notes, *merged, *twin_caveats(matrix), *stopped])
    return result


def contrast(
    evidence: Any,
    prior: float | str = 1.0,
    method: str = "exact",
    *,
    kind: str | None = None,
    seed: int = 0,
) -> Contrasts:
    """Compare the groups, and the conditions within subjects. The arguments are those of `bms`.

    `evidence` needs a column `group` or `condition`. The result has the tables `groups`,
    `persistence` and `conditions`. Persistence is the share who keep their model between two
    conditions beyond chance, and is the same for any `prior` and `method`. `conditions` has VBA's
    statistic, which is far too high where subjects are ambiguous.
    """
    question = _question(prior=prior, method=method, seed=seed)
    long, notes = load_evidence(evidence, kind, None)
    if max(long["group"].nunique(), long["condition"].nunique()) < 2:
        raise TomfitError("There is nothing to contrast.\nAdd a column named group or condition.")
    result = find_contrasts(long, [question.selector], pairs={})
    warn([*notes, *group_caveats(long, vars(result))])
    return result


def _question(**settings: object) -> Question:
    return validated(Question, plain(settings))
