"""`adequacy`."""

from collections.abc import Sequence

import pandas as pd

from tomfit.analyses.adequacy import adequacy_table, sampled_trials
from tomfit.analyses.group import SELECTION_REFERENCES, GroupSettings, convergence_caveats
from tomfit.api.fits import fitted, warn
from tomfit.config.games import AnyModels
from tomfit.docstrings import documented
from tomfit.errors import TomfitError
from tomfit.settings.fields import joined
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
    whole_number,
)

_Settings = joined("Settings", [AnyModels, GroupSettings])


@documented(*SELECTION_REFERENCES)
def adequacy(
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
    seed: int = 0,
    cores: int = 1,
) -> pd.DataFrame:
    """Say whether challengers without theory of mind explain the players better.

    Model selection names the least bad of your strategies, even if none describes the players.
    This check fits five simple rules and learners beside them. It is for matrix games.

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
    $seed
    $cores

    Returns
    -------
    pandas.DataFrame
        A row for each group and condition, and for the subjects or their opponents (`player`).
        `outside` is the share of them whom the challengers explain better. The `verdict` is
        "inadequate" when its 90% interval lies above 0.25, "adequate" when it lies below, and
        otherwise "unclear". `theory_of_mind` is that family's share with the challengers, and
        `theory_of_mind_unchecked` without them. `description` says what the `best_challenger` does.

    Examples
    --------
    >>> import tomfit
    >>> avoiding = {"learning_speed": 0.4, "own_weight": -3, "reply_weight": 0}
    >>> trials = tomfit.simulate("recency", "nash", rounds=120, players=20, parameters=avoiding)
    >>> tomfit.adequacy(trials).loc[0, ["verdict", "description"]].tolist()
    ['inadequate', 'she avoids her own recent moves']

    References
    ----------
    docs/adequacy.md describes the check, which builds on the model selection of:

    $sources
    """
    settings = checked_models(
        _Settings,
        game=game,
        strategies=strategies,
        tolerance=tolerance,
        priors=priors,
        grid=grid,
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        seed=whole_number("seed", seed, 0),
    )
    built = settings.built_game
    if not built.challengers:
        raise TomfitError(
            "The check of adequacy is for matrix games, and does not apply to this one.\n"
            "Use the predictive check in the report of `tomfit run`."
        )
    fits = fitted(
        trials, settings, players, cores, with_parameters=True, challengers=settings.challengers
    )
    sides = {
        player: built.units(sampled_trials([fits.trials.frame], evidence, built), player)
        for player, evidence in fits.evidence.query("rounds > 0").groupby("player")
    }
    table = adequacy_table(fits.evidence, fits.parameters, sides, settings)
    warn([*fits.caveats, *convergence_caveats({"adequacy": table})])
    return table
