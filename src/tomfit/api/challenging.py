"""`adequacy`."""

import warnings
from collections.abc import Sequence

import pandas as pd

from tomfit.analyses.adequacy import adequacy_table, sampled_trials
from tomfit.analyses.evidence import evidence_caveats
from tomfit.analyses.group import GroupSettings, convergence_caveats
from tomfit.config.games import AnyModels
from tomfit.data.section import Reading
from tomfit.errors import TomfitError, TomfitWarning
from tomfit.settings.faults import validated
from tomfit.settings.fields import joined
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
    checked_trials,
    whole_number,
)
from tomfit.study.fitting import fit_tables

_Settings = joined("Settings", [AnyModels, GroupSettings])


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
    seed: int = 0,
    cores: int = 1,
) -> pd.DataFrame:
    """Say whether challengers without theory of mind explain the players better.

    Return a row for each player, group and condition. `outside` is the challengers' share, and the
    `verdict` is "inadequate" when its 90% interval lies above 0.25, "adequate" when it lies below,
    and otherwise "unclear". `theory_of_mind` is that family's share with the challengers, and
    `theory_of_mind_unchecked` without them. `description` says what the `best_challenger` does.
    The arguments are those of `fit`, and `seed` is that of `bms`.

    >>> import tomfit
    >>> avoiding = {"learning_speed": 0.4, "own_weight": -3, "reply_weight": 0}
    >>> trials = tomfit.simulate("recency", "nash", rounds=120, players=20, parameters=avoiding)
    >>> tomfit.adequacy(trials).loc[0, ["verdict", "description"]].tolist()
    ['inadequate', 'she avoids her own recent moves']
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
        seed=whole_number("seed", seed, 0),
    )
    reading, built = validated(Reading, {"players": players}), settings.built_game
    if not built.challengers:
        raise TomfitError(
            "The check of adequacy is for matrix games, and does not apply to this one.\n"
            "Use the predictive check in the report of `tomfit run`."
        )
    checked = checked_trials(trials, reading.players, settings)
    evidence, parameters = fit_tables(
        built,
        [built.units(checked.frame, player) for player in reading.players],
        settings.built_strategies + settings.challengers,
        settings.tolerance,
        with_parameters=True,
        cores=whole_number("cores", cores),
    )
    sides = {
        player: built.units(sampled_trials([checked.frame], fits, built), player)
        for player, fits in evidence[evidence["rounds"] > 0].groupby("player")
    }
    table = adequacy_table(evidence, parameters, sides, settings)
    for caveat in [
        *checked.notes,
        *evidence_caveats(evidence, settings.tolerance),
        *convergence_caveats({"adequacy": table}),
    ]:
        warnings.warn(caveat, TomfitWarning, stacklevel=2)
    return table
