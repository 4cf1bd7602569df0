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

    `by` names one or more columns of the trials, each of which is adjusted for the others. Return
    a row for each `outcome` and `term`, with the `effect` and its 90% interval. The effect is for
    one unit of a number, or for a `level` less the `reference`, by default the first by name.

    Without a `strategy`, the outcome is the log-odds of using theory of mind, among `strategies`.
    With one, it is each of its parameters, and `doubtful` counts the subjects whom one of
    `strategies` fits better. `table` may also be "effect_curves" or "player_estimates". The other
    arguments are those of `fit`, and `seed` is that of `bms`.

    >>> import tomfit
    >>> values = {"learning_speed": [0.3] * 20 + [0.6] * 20, "temperature": 0.2}
    >>> trials = tomfit.simulate("tom1", "nash", rounds=80, players=40, parameters=values)
    >>> trials["group"] = trials["learning_speed"].map({0.3: "a", 0.6: "b"})
    >>> found = tomfit.effects(trials, by="group", strategy="tom1").set_index("outcome")
    >>> print(found.loc["learning_speed", "effect"].round(1))
    0.3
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
