"""`predict` and `simulate`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from tomfit.api.arguments import Game, Settings, checked_models, checked_trials, whole_number
from tomfit.api.tiger_pairs import simulate as simulate_pairs
from tomfit.data.section import Reading
from tomfit.data.units import others_of, units_of
from tomfit.errors import TomfitError, listed
from tomfit.games.matrix import MatrixGame
from tomfit.pipeline.models import Models
from tomfit.play.pairings import Pairings
from tomfit.play.players import draw_players
from tomfit.play.replay import round_by_round
from tomfit.play.simulate import play
from tomfit.play.streams import Streams


def predict(
    trials: pd.DataFrame,
    strategy: object,
    parameters: Mapping[str, float] | None = None,
    game: Game = "matching_pennies",
    *,
    player: str = "subject",
    opponent_confidence: str = "highest",
    tiger: Settings = None,
) -> pd.DataFrame:
    """Return the trials with the `probability` of each move played, under one set of parameters.

    For a theory-of-mind strategy it adds what the player held before the move: `belief_ACTION`
    about the other, `own_belief_ACTION` about herself, and `confidence_ORDER`. All orders
    together give `expects_ACTION`, and `prediction_error` is 1 less that of the other's move. In
    the Tiger Task it adds the `belief` that the tiger is left, and a planner's view of her partner.
    """
    models = checked_models(
        game=game, strategies=[strategy], opponent_confidence=opponent_confidence, tiger=tiger
    )
    if player not in ("subject", "opponent"):
        raise TomfitError(f'player must be "subject" or "opponent", not {player!r}.')
    reading, model = Reading.model_validate({"players": player}), models.built_strategies[0]
    values = model.checked_values(parameters, 1)
    if absent := [name for name in model.parameters if name not in values]:
        raise TomfitError(f"{model.name} needs a value for {listed(absent)} in parameters.")
    checked = checked_trials(trials, reading.players, models).frame
    (units,) = units_of(checked, models.built_game, reading.players)
    each = {name: value.repeat(len(units.histories)) for name, value in values.items()}
    as_given = np.argsort(checked.index.to_numpy())
    columns = round_by_round(units.histories, model, each, others_of(checked, reading.players[0]))
    return trials.assign(
        **{name: column[as_given] for name, column in columns.items()}, **_scale(models)
    )


def simulate(
    strategy: object,
    opponent: object,
    rounds: int = 60,
    players: int = 100,
    seed: int = 0,
    game: Game = "matching_pennies",
    *,
    parameters: Mapping[str, Any] | None = None,
    opponent_parameters: Mapping[str, Any] | None = None,
    role: str | None = None,
    blocks: int = 1,
    priors: Settings = None,
    opponent_confidence: str = "highest",
    tiger: Settings = None,
) -> pd.DataFrame:
    """Return the trials of simulated players, each facing an opponent of her own.

    A parameter is one number or one for each player; those not given are drawn from the priors.
    All appear as columns, the opponent's after "opponent_". Subjects take `role`, by default the
    game's first, for `blocks` blocks of `rounds` rounds. More players leave the earlier ones as
    they were. In the Tiger Task the opponents have rows too: see `tomfit.tiger.simulate`.
    """
    if game == "tiger":
        return simulate_pairs(
            strategy,
            opponent,
            rounds,
            players,
            seed,
            context=role or "cooperative",
            parameters=parameters,
            partner_parameters=opponent_parameters,
            blocks=blocks,
            priors=priors,
            tiger=tiger,
        )
    models = checked_models(
        game=game,
        strategies=[strategy] if opponent == strategy else [strategy, opponent],
        priors=priors,
        opponent_confidence=opponent_confidence,
        tiger=tiger,
    )
    rounds, blocks = whole_number("rounds", rounds), whole_number("blocks", blocks)
    count, built = whole_number("players", players), models.built_game
    assert isinstance(built, MatrixGame)
    seat = 0 if role is None else built.role_index(role)
    hers, his = models.built_strategies[0], models.built_strategies[-1]
    topic = f"{hers.name} against {his.name}"
    streams = Streams(whole_number("seed", seed, 0), topic, range(count))

    own = draw_players(hers, hers.checked_values(parameters, count), streams, "subject")
    other = draw_players(his, his.checked_values(opponent_parameters, count), streams, "opponent")
    alike, length = np.zeros(count, dtype=np.int64), rounds * blocks
    played = play(built, own, [other], Pairings([[(seat, rounds)] * blocks], alike, alike), streams)
    truth = {**own.parameters, **{f"opponent_{key}": v for key, v in other.parameters.items()}}
    return pd.DataFrame(
        {
            "subject": np.arange(1, count + 1).repeat(length),
            "block": np.tile(np.arange(1, blocks + 1).repeat(rounds), count),
            "round": np.tile(np.arange(1, rounds + 1), blocks * count),
            "role": built.roles[seat],
            "action": pd.Index(built.seats[seat].actions)[played.actions],
            "opponent_action": pd.Index(built.seats[seat].other_actions)[played.observed],
        }
        | {name: values.repeat(length) for name, values in truth.items()}
        | _scale(models)
    )


def _scale(models: Models) -> dict[str, str]:
    matters = any(strategy.uses_payoff_scale for strategy in models.built_strategies)
    return {"payoff_scale": models.built_game.payoff_scale} if matters else {}
