"""Check a notebook's trials and fit them, as several of the functions do first."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from tomfit.analyses.evidence import evidence_caveats
from tomfit.data.section import Reading
from tomfit.data.trials import Trials
from tomfit.errors import TomfitWarning
from tomfit.settings.faults import validated
from tomfit.strategies.strategy import Strategy
from tomfit.study.arguments import checked_trials, whole_number
from tomfit.study.fitting import fit_tables
from tomfit.study.models import Models


@dataclass(frozen=True)
class Fits:
    trials: Trials
    evidence: pd.DataFrame
    parameters: pd.DataFrame
    caveats: list[str]


def fitted(
    trials: pd.DataFrame,
    models: Models,
    players: Sequence[str],
    cores: int,
    *,
    with_parameters: bool = False,
    challengers: Sequence[Strategy] = (),
    covariates: Sequence[str] = (),
) -> Fits:
    reading, game = validated(Reading, {"players": players}), models.built_game
    checked = checked_trials(trials, reading.players, models, covariates)
    evidence, parameters = fit_tables(
        game,
        [game.units(checked.frame, player) for player in reading.players],
        [*models.built_strategies, *challengers],
        models.tolerance,
        with_parameters=with_parameters,
        cores=whole_number("cores", cores),
    )
    caveats = checked.notes + evidence_caveats(evidence, models.tolerance)
    return Fits(checked, evidence, parameters, caveats)


def warn(caveats: Iterable[str]) -> None:
    """Warn at the line that called the public function which calls this."""
    for caveat in caveats:
        warnings.warn(caveat, TomfitWarning, stacklevel=3)
