"""`predict` and `simulate`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tomfit.api.fits import warn
from tomfit.api.switchers import switching_simulation
from tomfit.config.games import AnyModels
from tomfit.data.section import Reading
from tomfit.docstrings import documented
from tomfit.errors import TomfitError, listed
from tomfit.play.replay import round_by_round
from tomfit.settings.fields import as_list
from tomfit.strategies.challengers.rule import TABLE
from tomfit.strategies.tom import DE_WEERD
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
    checked_trials,
    plain,
    simulation_of,
    whole_number,
)
from tomfit.study.fitted_players import at_values


@documented(DE_WEERD)
def predict(
    trials: pd.DataFrame,
    strategy: object,
    parameters: Mapping[str, float] | None = None,
    game: GameChoice = "matching_pennies",
    *,
    player: str = "subject",
    opponent_confidence: str = "highest",
    confidence_update: str = "every_order",
    learning_carries_over: bool = False,
    tiger: Settings = None,
) -> pd.DataFrame:
    """Replay the trials under one strategy, and give what it held and expected in each round.

    Parameters
    ----------
    $trials
    strategy : str, path, module or class
        A name from docs/strategies.md, or a strategy of your own.
    parameters : dict, optional
        One value for each of its parameters, which serves for all players. Under `rule` without a
        `table`, each player gets the table that fits her.
    $game
    player : {"subject", "opponent"}, default "subject"
        Whose moves to explain.
    $interpretations
    $learning_carries_over
    $tiger

    Returns
    -------
    pandas.DataFrame
        The trials, with the `probability` of each move played. A theory-of-mind strategy adds what
        she held before the move: `belief_ACTION` about the other, `own_belief_ACTION` about
        herself, and `confidence_ORDER`. All orders together give `expects_ACTION`, and
        `prediction_error` is 1 less that of the other's move. The Tiger Task adds the `belief`
        that the tiger is left, and a planner's view of her partner.

    Examples
    --------
    >>> import pandas as pd, tomfit
    >>> moves = {"round": [1, 2, 3], "action": [0, 0, 1], "opponent_action": [1, 1, 1]}
    >>> trials = pd.DataFrame(moves).assign(subject="a", role="matcher")
    >>> values = {"learning_speed": 0.5, "temperature": 0.2}
    >>> tomfit.predict(trials, "tom0", values)["belief_1"].tolist()
    [0.5, 0.75, 0.875]

    References
    ----------
    $sources

    docs/strategies.md has each strategy's equations and source.
    """
    models = checked_models(
        AnyModels,
        game=game,
        strategies=[strategy],
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        tiger=tiger,
    )
    if player not in ("subject", "opponent"):
        raise TomfitError(f'player must be "subject" or "opponent", not {player!r}.')
    reading, model = Reading.model_validate({"players": player}), models.built_strategies[0]
    values = model.checked_values(parameters, 1)
    needed = [name for name in model.parameters if not (model.lookup and name == TABLE)]
    if absent := [name for name in needed if name not in values]:
        raise TomfitError(f"{model.name} needs a value for {listed(absent)} in parameters.")
    checked = checked_trials(trials, reading.players, models).frame
    units = models.built_game.units(checked, reading.players[0])
    each = {name: value.repeat(len(units.histories)) for name, value in values.items()}
    as_given = np.argsort(checked.index.to_numpy())
    others = models.built_game.other_actions(checked, reading.players[0])
    players = at_values(units, model, each)
    columns = round_by_round(units.histories, players.strategy, players.parameters, others)
    predicted = trials.assign(**{name: column[as_given] for name, column in columns.items()})
    if model.uses_payoff_scale:
        predicted["payoff_scale"] = models.built_game.payoff_scale
    return predicted


@documented(DE_WEERD)
def simulate(
    strategy: object,
    opponent: object,
    rounds: int = 60,
    players: int = 100,
    seed: int = 0,
    game: GameChoice = "matching_pennies",
    *,
    parameters: Mapping[str, Any] | Sequence[Mapping[str, Any] | None] | None = None,
    opponent_parameters: Mapping[str, Any] | None = None,
    role: str | None = None,
    blocks: int = 1,
    switch_at: int | Sequence[int] | None = None,
    switch_rate: float | None = None,
    priors: Settings = None,
    opponent_confidence: str = "highest",
    confidence_update: str = "every_order",
    learning_carries_over: bool = False,
    tiger: Settings = None,
) -> pd.DataFrame:
    """Simulate players, each of whom faces an opponent of her own.

    If you raise `players`, the first ones make the same moves as before. Everyone plays for the
    game's `payoffs`, and never for those under `payoffs_by`. For the Tiger Task, `tiger.simulate`
    has more options.

    Parameters
    ----------
    strategy : str, path, module, class or list
        What the subjects play: a name from docs/strategies.md, or a strategy of your own. In a
        matrix game it may be a list, between which each player switches.
    opponent : str, path, module or class
        What their opponents play.
    rounds : int, default 60
        The length of a block.
    players : int, default 100
        How many subjects to simulate.
    $seed
    $game
    parameters : dict or list of dict, optional
        By name, one number or one for each player. Those not given are drawn from the priors. For
        players who switch, give one dict for all their strategies, or a list with one for each.
    opponent_parameters : dict, optional
        The same for the opponents.
    role : str, optional
        The subjects' role. By default, the game's first.
    blocks : int, default 1
        How many blocks each pair plays.
    switch_at : int or list of int, optional
        The first round of each later strategy in the list, counted through her blocks.
    switch_rate : float, optional
        In place of `switch_at`: the probability, before each round, that she draws one of the
        list, and its parameters, afresh.
    $priors
    $interpretations
    learning_carries_over : bool, default False
        Whether both players go on learning from one block to the next. Give it to `fit` as well.
    $tiger

    Returns
    -------
    pandas.DataFrame
        Trials that `fit` takes as they are. The true parameters are further columns, the
        opponent's after "opponent_". For players who switch, those and the column `strategy` give
        the truth in each round. In the Tiger Task the opponents have rows too.

    Examples
    --------
    >>> import tomfit
    >>> trials = tomfit.simulate("tom1", "nash", 20, players=3, parameters={"temperature": 0.2})
    >>> trials.groupby("subject").size().tolist()
    [20, 20, 20]

    References
    ----------
    $sources

    docs/strategies.md has each strategy's equations and source.
    """
    stages = _entries(strategy)
    switches = switch_at is not None or switch_rate is not None or len(stages) != 1
    if not stages:
        raise TomfitError("strategy is an empty list. Name at least one.")
    if len(_entries(opponent)) != 1 or (opponent is None and len(stages) > 1):
        raise TomfitError("Name one strategy as the opponent. Only the subjects can switch.")
    entries = [*stages, *(stages if opponent is None else _entries(opponent))]
    distinct = [entry for index, entry in enumerate(entries) if entry not in entries[:index]]
    models = checked_models(
        AnyModels,
        game=game,
        strategies=distinct,
        priors=priors,
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        tiger=tiger,
    )
    count = whole_number("players", players)
    shared: dict[str, Any] = {
        "rounds": rounds,
        "blocks": blocks,
        "seed": seed,
        "parameters": parameters,
        "opponent_parameters": opponent_parameters,
    }
    if switches:
        positions = [distinct.index(entry) for entry in entries]
        simulation = switching_simulation(
            models, positions, role, count, switch_at=switch_at, switch_rate=switch_rate, **shared
        )
    else:
        simulation = simulation_of(models, role, count, **shared)
    trials = models.built_game.simulated_trials(simulation)
    if by := models.built_game.payoffs_differ_by:
        warn(
            [
                f"All simulated players played for game.payoffs, whatever their {by}. To simulate "
                "a level of game.payoffs_by, give a game with its payoffs alone."
            ]
        )
    return trials


def _entries(strategies: object) -> list[object]:
    if isinstance(strategies, set):
        raise TomfitError("A set has no order. Give the strategies as a list.")
    return as_list(plain(strategies))
