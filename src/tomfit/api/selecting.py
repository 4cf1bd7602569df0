"""`bms` and `contrast`."""

from collections.abc import Mapping, Sequence
from typing import Any

from tomfit.analyses.group import (
    SELECTION_REFERENCES,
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
from tomfit.config.analyses import ANALYSES
from tomfit.data.scores.files import load_evidence
from tomfit.data.scores.names import families_as_spelled
from tomfit.docstrings import documented
from tomfit.errors import TomfitError, listed
from tomfit.settings.faults import validated
from tomfit.study.arguments import plain


@documented(*SELECTION_REFERENCES)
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
    """Estimate how common each model is in one population, by random-effects model selection.

    Each subject may have a model of her own. The models can be tomfit's strategies, or those of
    any other tool.

    Parameters
    ----------
    evidence : pandas.DataFrame, array or path
        The result of `fit`; any table with the columns `subject`, `strategy` and `log_evidence`;
        a table of subjects x models; or the path of such a table. It may hold only one condition,
        and either subjects or opponents. Groups are pooled: for one group's shares, pass its rows.
    prior : float, "1/K" or "learned", default 1.0
        Each model's prior count: as if so many subjects had been seen to use it. "1/K" is one
        over the number of models, as in VBA. "learned" takes the count from the data, which gives
        the better estimate of how common each model is.
    $method
    $kind
    families : dict, optional
        From each family's name to a list of its models. By default, tomfit's own strategies have
        their usual families.
    models_in : {"rows", "columns"}, optional
        Which way round a table of subjects and models is, where its labels do not say.
    $seed

    Returns
    -------
    ModelSelection
        `.table` has each model's `frequency`, its 90% interval from `lower` to `upper`, and its
        `protected_exceedance`: the probability that it is the most common, allowing that all may
        be equally so. `.assignments` has the probability of each model for each subject, and
        `.families` is the same kind of result for the families.

    Examples
    --------
    >>> import pandas as pd, tomfit
    >>> scores = pd.DataFrame({"simple": [50, 50, 50, 90], "rich": [90, 90, 90, 50]})
    >>> tomfit.bms(scores, kind="bic").table["frequency"].round(2).to_dict()
    {'simple': 0.67, 'rich': 0.33}

    References
    ----------
    $sources

    docs/group-inference.md defines each quantity.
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
    colours = {name: colour for analysis in ANALYSES for name, colour in analysis.colours.items()}
    return result._in_colours(colours)


@documented(*SELECTION_REFERENCES)
def contrast(
    evidence: Any,
    prior: float | str = 1.0,
    method: str = "exact",
    *,
    kind: str | None = None,
    seed: int = 0,
) -> Contrasts:
    """Ask whether groups use the same models, and whether subjects keep theirs between conditions.

    For the size of a difference, use `effects`.

    Parameters
    ----------
    evidence : pandas.DataFrame or path
        The result of `fit`, or other scores as for `bms`, with a column `group` or `condition`.
    prior : float, "1/K" or "learned", default 1.0
        Each model's prior count, as for `bms`.
    $method
    $kind
    $seed

    Returns
    -------
    Contrasts
        `.groups` has the `probability_same` that groups have the same frequencies of the models.
        `.persistence` has the share who keep their model between two conditions beyond chance,
        and is the same for any `prior` and `method`. `.conditions` has VBA's statistic, which is
        far too high where subjects are ambiguous.

    Examples
    --------
    >>> import pandas as pd, tomfit
    >>> scores = pd.DataFrame({"simple": [50] * 6 + [90] * 6, "rich": [90] * 6 + [50] * 6})
    >>> scores["group"] = ["children"] * 6 + ["adults"] * 6
    >>> tomfit.contrast(scores, kind="bic").groups["probability_same"].round(2).tolist()
    [0.0]

    References
    ----------
    $sources

    docs/group-inference.md defines each quantity.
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
