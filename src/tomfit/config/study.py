"""A config with its trials, all checked."""

from dataclasses import dataclass
from pathlib import Path

from tomfit.config.file import load_config, located
from tomfit.config.model import Config
from tomfit.data.paths import Source, find_sources
from tomfit.data.section import Data
from tomfit.data.trials import Trials
from tomfit.errors import TomfitError, listed
from tomfit.play.histories import MISSED
from tomfit.settings.faults import SettingError


@dataclass(frozen=True)
class Study:
    config: Config
    data: Data
    sources: list[Source]
    trials: Trials


def load_study(config_path: Path, config: Config | None = None) -> Study:
    config = config or load_config(config_path)
    if config.data is None:
        raise TomfitError(f"{config_path}: it has no data.\nAdd `data: {{path: trials.csv}}`.")
    try:
        sources = find_sources(config.data.path, config_path.absolute().parent)
    except TomfitError as error:
        raise TomfitError(f"{config_path}, {error}") from None
    trials = config.built_game.read_trials(
        sources, config.data, config.covariates, config.needs_block_order
    )
    for player in config.data.players:
        column = "action" if player == "subject" else "opponent_action"
        if (trials.frame[column] == MISSED).all():
            raise TomfitError(
                f"{listed((source.name for source in sources), 3)}: every move of the {player} is "
                f"missed, so there is nothing to fit.\n"
                f"Check data.columns.{column} and data.missing."
            )
    try:
        config.check_trials(trials)
    except SettingError as error:
        raise TomfitError(f"{located(config_path, error.place)}: {error}") from None
    return Study(config, config.data, sources, trials)
