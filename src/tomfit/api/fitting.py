"""`fit` and `fit_parameters`."""

from collections.abc import Sequence

import pandas as pd

from tomfit.api.fits import fitted, warn
from tomfit.config.games import AnyModels
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
)


def fit(
    trials: pd.DataFrame,
    game: GameChoice = "matching_pennies",
    strategies: Sequence[object] | None = None,
    tolerance: float | None = 0.05,
    *,
    players: Sequence[str] = ("subject",),
    priors: Settings = None,
    grid: Settings = None,
    opponent_confidence: str = "highest",
    confidence_update: str = "every_order",
    learning_carries_over: bool = False,
    tiger: Settings = None,
    cores: int = 1,
) -> pd.DataFrame:
    """Return the evidence for each player, subject, condition and strategy.

    `trials` has a row for each round: subject, round, role, action and opponent_action, and
    optionally block, condition and group. NaN is a missed move. The other arguments are the
    config's settings of the same names; `tolerance=None` keeps the base grid. A strategy is a
    name, a file's path, a module or a class. With `learning_carries_over`, blocks that are not
    numbered, and whose rounds do not run on, need their place in a column `block_order`.

    >>> import tomfit
    >>> trials = tomfit.simulate("self_regarding", "nash", players=1, parameters={"repeat_rate": 0})
    >>> evidence = tomfit.fit(trials)
    >>> evidence.loc[evidence["log_evidence"].idxmax(), "strategy"]
    'self_regarding'
    """
    models = checked_models(
        AnyModels,
        game=game,
        strategies=strategies,
        tolerance=tolerance,
        priors=priors,
        grid=grid,
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        tiger=tiger,
    )
    fits = fitted(trials, models, players, cores)
    warn(fits.caveats)
    return fits.evidence


def fit_parameters(
    trials: pd.DataFrame,
    game: GameChoice = "matching_pennies",
    strategies: Sequence[object] | None = None,
    tolerance: float | None = 0.05,
    *,
    players: Sequence[str] = ("subject",),
    priors: Settings = None,
    grid: Settings = None,
    opponent_confidence: str = "highest",
    confidence_update: str = "every_order",
    learning_carries_over: bool = False,
    tiger: Settings = None,
    cores: int = 1,
) -> pd.DataFrame:
    """Return each parameter's posterior mean and 90% interval. The arguments are those of `fit`.

    Do not test these means: the prior pulls a noisier player's further. Use `effects`.
    """
    models = checked_models(
        AnyModels,
        game=game,
        strategies=strategies,
        tolerance=tolerance,
        priors=priors,
        grid=grid,
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        tiger=tiger,
    )
    fits = fitted(trials, models, players, cores, with_parameters=True)
    warn(fits.caveats)
    return fits.parameters
