"""`fit` and `fit_parameters`."""

from collections.abc import Sequence

import pandas as pd

from tomfit.api.fits import fitted, warn
from tomfit.config.games import AnyModels
from tomfit.docstrings import documented
from tomfit.strategies.tom import DE_WEERD
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
)


@documented(DE_WEERD)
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
    """Measure how well each strategy explains each player's moves.

    The measure is the evidence: the probability of her moves under a strategy, averaged over the
    values that its parameters could have. Pass the result to `bms` to learn how common each
    strategy is.

    Parameters
    ----------
    $trials
    $game
    $strategies
    $tolerance
    $players
    $priors
    $grid
    $interpretations
    $learning_carries_over
    $tiger
    $cores

    Returns
    -------
    pandas.DataFrame
        A row for each subject, condition and strategy. `player` says whether it is about the
        subject or her opponent. `log_evidence` is higher for a better strategy, and `error` is its
        estimated error. `max_log_likelihood`, `bic` and `aic` stand beside it. It is the table
        `evidence` of docs/outputs.md.

    Examples
    --------
    >>> import tomfit
    >>> trials = tomfit.simulate("self_regarding", "nash", players=1, parameters={"repeat_rate": 0})
    >>> evidence = tomfit.fit(trials)
    >>> evidence.loc[evidence["log_evidence"].idxmax(), "strategy"]
    'self_regarding'

    References
    ----------
    $sources

    docs/methods.md has the method, and docs/strategies.md each strategy's source.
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


@documented(DE_WEERD)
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
    """Estimate each player's parameters under each strategy.

    Do not run tests on these estimates: the prior pulls a noisier player's further. To compare
    groups or conditions, use `effects`.

    Parameters
    ----------
    $trials
    $game
    $strategies
    $tolerance
    $players
    $priors
    $grid
    $interpretations
    $learning_carries_over
    $tiger
    $cores

    Returns
    -------
    pandas.DataFrame
        A row for each subject, condition, strategy and `parameter`, with the posterior `mean` and
        the 90% interval from `lower` to `upper`. `player` is as for `fit`. For a choice among
        alternatives, such as `cue`, the most probable one stands for the mean.

    Examples
    --------
    >>> import tomfit
    >>> trials = tomfit.simulate("biased", "nash", 2000, players=1, parameters={"bias": 0.8})
    >>> tomfit.fit_parameters(trials, strategies=["biased"])["mean"].round(1).tolist()
    [0.8]

    References
    ----------
    $sources

    docs/strategies.md has each parameter's meaning and prior, and docs/methods.md the method.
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
