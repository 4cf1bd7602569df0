"""`effects`."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from tomfit.analyses.adequacy import AdequacySettings
from tomfit.analyses.effects import (
    EffectQuestion,
    Side,
    effect_caveats,
    effect_tables,
    strategies_of_mind,
    with_parameters,
)
from tomfit.api.fits import fitted, warn
from tomfit.config.games import AnyModels
from tomfit.docstrings import documented
from tomfit.errors import TomfitError, suggestion
from tomfit.settings.faults import validated
from tomfit.settings.fields import as_list, joined
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
    plain,
    whole_number,
)

_Settings = joined("Settings", [AnyModels, AdequacySettings])
_TABLES = ("effects", "effect_curves", "player_estimates")


@documented()
def effects(
    trials: pd.DataFrame,
    by: str | Sequence[str],
    strategy: object = None,
    game: GameChoice = "matching_pennies",
    strategies: Sequence[object] | None = None,
    tolerance: float | None = 0.05,
    *,
    reference: Mapping[str, object] | None = None,
    table: str = "effects",
    players: Sequence[str] = ("subject",),
    priors: Settings = None,
    grid: Settings = None,
    opponent_confidence: str = "highest",
    confidence_update: str = "every_order",
    learning_carries_over: bool = False,
    tiger: Settings = None,
    seed: int = 0,
    cores: int = 1,
) -> pd.DataFrame:
    """Estimate how the use of theory of mind, or a strategy's parameters, depend on some columns.

    Use it to compare groups or conditions, or to find the effect of a number such as age. Unlike a
    run, it fits no challengers, so call `adequacy` before you trust an effect on theory of mind.

    Parameters
    ----------
    $trials
    by : str or list of str
        One or more columns of the trials. Each is adjusted for the others.
    strategy : str, path, module or class, optional
        The strategy whose parameters are the outcomes. Without one, the outcome is the log-odds
        of using theory of mind, among `strategies`.
    $game
    $strategies
    $tolerance
    reference : dict, optional
        For a column, the level that the others are compared with, such as `{"group": "control"}`.
        By default, the first by name. Giving one makes a column's numbers into levels.
    table : {"effects", "effect_curves", "player_estimates"}, default "effects"
        Which of these tables of docs/outputs.md to return.
    $players
    $priors
    $grid
    $interpretations
    $learning_carries_over
    $tiger
    $seed
    $cores

    Returns
    -------
    pandas.DataFrame
        By default, a row for each `outcome` and `term`, with the `effect` and its 90% interval
        from `lower` to `upper`. The effect is for one unit of a number, or for a `level` less the
        `reference`. With a `strategy`, `doubtful` counts the subjects whom one of `strategies`
        fits better by a Bayes factor over 3.

    Examples
    --------
    >>> import tomfit
    >>> values = {"learning_speed": [0.3] * 20 + [0.6] * 20, "temperature": 0.2}
    >>> trials = tomfit.simulate("tom1", "nash", rounds=80, players=40, parameters=values)
    >>> trials["group"] = trials["learning_speed"].map({0.3: "a", 0.6: "b"})
    >>> found = tomfit.effects(trials, by="group", strategy="tom1").set_index("outcome")
    >>> print(found.loc["learning_speed", "effect"].round(1))
    0.3

    References
    ----------
    docs/effects.md describes the model, and how often its intervals are right.
    """
    if table not in _TABLES:
        raise TomfitError(f'There is no table "{table}". {suggestion(table, _TABLES)}')
    models = partial(
        checked_models,
        _Settings,
        game=game,
        tolerance=tolerance,
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        tiger=tiger,
        seed=whole_number("seed", seed, 0),
    )
    name = None
    if strategy is not None:
        (name,) = models([strategy]).names
        entries = models(None).strategies if strategies is None else as_list(plain(strategies))
        rivals = zip(entries, models(entries).names, strict=True)
        strategies = [*(entry for entry, other in rivals if other != name), strategy]
    settings = models(strategies, priors=priors, grid=grid)
    # Before the fits, which take the time.
    if name:
        with_parameters(settings, name)
    else:
        strategies_of_mind(settings)
    asked = {"by": by, "strategy": name, "reference": reference or {}}
    question = validated(EffectQuestion, plain(asked))

    fits = fitted(trials, settings, players, cores, covariates=question.by)
    checked, units = fits.trials, settings.built_game.units
    sides = [
        Side(evidence, units(checked.frame, player), checked.covariates, checked.pairs)
        for player, evidence in fits.evidence.groupby("player", sort=False)
    ]
    tables = effect_tables([question], sides, settings)
    between_games = settings.built_game.wording.contrast_caveats()
    warn([*fits.caveats, *effect_caveats(tables["effects"]), *between_games])
    found = tables[table]
    # Those columns are the workflow's, which can ask several questions and fits the challengers.
    return found.drop(columns=["question", *found.filter(like="checked_")])
