"""Check the arguments that the public functions share."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from tomfit.data.reading import Trials, take_trials
from tomfit.data.section import Player, Reading
from tomfit.errors import TomfitError
from tomfit.games.tiger import TigerGame
from tomfit.pipeline.models import Models
from tomfit.pipeline.tiger.steps import check_partners_are_known
from tomfit.settings.faults import validated
from tomfit.settings.fields import as_list
from tomfit.strategies.library import Library

Game = str | Mapping[str, Any]
Settings = Mapping[str, Any] | None


def checked_models(strategies: object, **settings: Any) -> Models:
    """Validate arguments as the config's settings of the same names. None asks for the default."""
    given = {
        key: value for key, value in settings.items() if value is not None or key == "tolerance"
    }
    library = Library()
    if strategies is not None:
        entries = as_list(plain(strategies))
        given["strategies"] = [library.entry_for(strategy) for strategy in entries]
    models = validated(Models, plain(given), context=library)
    models.check_own_strategies()
    return models


def checked_trials(trials: pd.DataFrame, players: Sequence[Player], models: Models) -> Trials:
    reading, game = Reading(players=[*players]), models.built_game
    if isinstance(game, TigerGame) and "opponent" in players:
        raise TomfitError("In the Tiger Task each player has her own rows: fit only the subjects.")
    checked = take_trials(trials, reading, game)
    if isinstance(game, TigerGame):
        check_partners_are_known(checked.frame, models)
    return checked


def plain(value: Any) -> Any:
    """Turn NumPy and pandas values into the lists and numbers that a config would hold."""
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range | set):
        return [plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise TomfitError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
