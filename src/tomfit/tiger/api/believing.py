"""`tiger.beliefs`."""

import numpy as np
import pandas as pd

from tomfit.data.sources import from_frame
from tomfit.data.trials import in_playing_order, numbered_rounds
from tomfit.docstrings import documented
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import label_key
from tomfit.play.replay import values_by_round
from tomfit.study.arguments import checked_models
from tomfit.tiger.citations import KUMAR
from tomfit.tiger.models import TigerModels
from tomfit.tiger.play.record import recorded_histories
from tomfit.tiger.reading.partners import meetings_of, with_partners
from tomfit.tiger.reading.section import TIGER_FORM, TigerReading
from tomfit.tiger.reading.sequences import check_no_gaps
from tomfit.tiger.reading.words import read_record
from tomfit.tiger.rules import LONE
from tomfit.tiger.settings import TigerSettings
from tomfit.tiger.strategies.beliefs import BELIEF_MODELS


@documented(KUMAR)
def beliefs(
    steps: pd.DataFrame,
    model: str,
    growl: float = 0.7,
    creak: float = 0.8,
    partner_opens: float | None = None,
    *,
    beta_prior: float = 2.0,
    updates_on: str = "every_sound",
    first: str = "growl",
) -> pd.DataFrame:
    """Follow each player's belief that the tiger is behind the left door.

    Parameters
    ----------
    steps : pandas.DataFrame
        A row for each player's step, with the columns `subject`, `round`, `action`, `growl` and
        `creak`, and optionally `block` and `context`. "social" also needs `partner_action`,
        unless `partner_opens` is given. See docs/tiger.md.
    model : {"beta", "bayes", "social"}
        Whether she counts growls, weighs them by Bayes' rule, or weighs the creaks as well.
    growl : float, default 0.7
        How often a growl is right.
    creak : float, default 0.8
        How often a creak is right.
    partner_opens : float, optional
        For "social": how often the partner opens a door. By default, her observed rate.
    beta_prior : float, default 2.0
        For "beta": both counts of the beta distribution, before any growl.
    updates_on : {"every_sound", "creaks"}, default "every_sound"
        For "social": whether silence informs her too, or only a creak.
    first : {"growl", "creak"}, default "growl"
        For "social": which sound she takes in first.

    Returns
    -------
    pandas.DataFrame
        The steps, with the `belief` that she held before each.

    Examples
    --------
    >>> import pandas as pd, tomfit
    >>> steps = pd.DataFrame({"subject": 1, "round": [1, 2], "action": "listen", "growl": "left"})
    >>> tomfit.tiger.beliefs(steps, "bayes")["belief"].round(9).tolist()
    [0.5, 0.7]

    References
    ----------
    $sources

    docs/strategies.md#the-tiger-task has the equations.
    """
    if model not in BELIEF_MODELS:
        raise TomfitError(f"model must be one of {listed(BELIEF_MODELS)}, not {model!r}.")
    options = {"beta_prior": beta_prior, "updates_on": updates_on, "first": first}
    settings = {
        "growl": growl,
        "creak": creak,
        "beliefs": options | {"partner_opens": partner_opens},
    }
    models = checked_models(TigerModels, [model], game="tiger", tiger=settings)
    reading = TigerReading().in_form(TIGER_FORM)
    table, game = from_frame(steps, reading), models.tiger.task
    trials = numbered_rounds(table).join(read_record(table, reading))
    # Beliefs depend on neither payoffs nor rules, so any context will do, and any rules.
    contexts = table.frame.get("role", pd.Series("", trials.index)).map(label_key)
    trials["role"] = np.where(contexts == LONE, game.role_index(LONE), 0)
    if model == "social" and "creak" not in table.frame and not trials["role"].all():
        raise TomfitError('steps: there is no column "creak", which the social belief needs.')
    trials["meeting"] = meetings_of(trials, contexts)
    trials["condition"] = trials.groupby(["condition", contexts], observed=True).ngroup()
    trials = in_playing_order(table, trials)
    # Under the textbook's rules partners may hear different growls, so those are not compared.
    trials, _ = with_partners(table, trials, TigerSettings(rules="textbook").task, may_infer=True)
    check_no_gaps(table, trials)
    models.built_game.check_can_fit(trials, models.built_strategies)
    held = values_by_round(recorded_histories(trials, game), models.built_strategies[0])[:, 0]
    return steps.assign(belief=held[np.argsort(trials.index)])
