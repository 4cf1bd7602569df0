"""Check the arguments that the public functions share."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from tomfit.data.section import Player
from tomfit.data.trials import Trials
from tomfit.errors import TomfitError
from tomfit.play.players import draw_players
from tomfit.play.simulation import Simulation
from tomfit.play.streams import Streams
from tomfit.settings.faults import validated
from tomfit.settings.fields import as_list
from tomfit.strategies.library import Library
from tomfit.study.models import Models

Kind = TypeVar("Kind", bound=Models)
GameChoice = str | Mapping[str, Any]
Settings = Mapping[str, Any] | None


def checked_models(kind: type[Kind], strategies: object, **settings: Any) -> Kind:
    """Validate arguments as the config's settings of the same names. None asks for the default."""
    given = {
        key: value for key, value in settings.items() if value is not None or key == "tolerance"
    }
    library = Library()
    if strategies is not None:
        entries = as_list(plain(strategies))
        given["strategies"] = [library.entry_for(strategy) for strategy in entries]
    models = validated(kind, plain(given), context=library)
    models.check_own_strategies()
    return models


def checked_trials(
    trials: pd.DataFrame, players: Sequence[Player], models: Models, covariates: Sequence[str] = ()
) -> Trials:
    checked = models.built_game.take_trials(trials, players, covariates, models.needs_block_order)
    models.built_game.check_can_fit(checked.frame, models.built_strategies)
    return checked


def simulation_of(
    models: Models,
    role: object,
    count: int,
    *,
    rounds: int,
    blocks: int,
    seed: int,
    parameters: Settings,
    opponent_parameters: Settings,
) -> Simulation:
    """Draw players of the first strategy, and opponents of the last."""
    game = models.built_game
    rounds, blocks = whole_number("rounds", rounds), whole_number("blocks", blocks)
    seat = 0 if role is None else game.role_index(role)
    hers, his = models.built_strategies[0], models.built_strategies[-1]
    streams = Streams(whole_number("seed", seed, 0), game.topic(hers, his, seat), range(count))
    return Simulation(
        draw_players(hers, hers.checked_values(parameters, count), streams, "subject"),
        draw_players(his, his.checked_values(opponent_parameters, count), streams, "opponent"),
        seat,
        rounds,
        blocks,
        streams,
    )


def plain(value: Any) -> Any:
    """Turn NumPy and pandas values into the lists and numbers that a config would hold."""
    if isinstance(value, Mapping):
        return {
            key.item() if isinstance(key, np.generic) else key: plain(inner)
            for key, inner in value.items()
        }
    if isinstance(value, list | tuple | range | set):
        return [plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise TomfitError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
