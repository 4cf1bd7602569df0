"""Check what `simulate` is told of players who switch, and draw them."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from tomfit.errors import TomfitError, listed
from tomfit.play.players import draw_players
from tomfit.play.simulation import Simulation
from tomfit.play.streams import Streams
from tomfit.play.switchers import Stage, Timing, draw_switchers
from tomfit.settings.fields import as_list
from tomfit.strategies.strategy import Strategy
from tomfit.study.arguments import Settings, plain, whole_number
from tomfit.study.models import Models


def switching_simulation(
    models: Models,
    positions: Sequence[int],
    role: object,
    count: int,
    *,
    rounds: int,
    blocks: int,
    seed: int,
    parameters: object,
    opponent_parameters: Settings,
    switch_at: object,
    switch_rate: object,
) -> Simulation:
    """`positions` finds her stages, and last her opponent, among the models' strategies."""
    game = models.built_game
    game.check_can_switch()
    rounds, blocks = whole_number("rounds", rounds), whole_number("blocks", blocks)
    seat = 0 if role is None else game.role_index(role)
    *hers, his = (models.built_strategies[position] for position in positions)
    timing = _checked_timing(switch_at, switch_rate, len(hers), rounds * blocks)
    topic = f"switching between {[strategy.name for strategy in hers]} against {his.name}"
    streams = Streams(whole_number("seed", seed, 0), topic, range(count))
    return Simulation(
        draw_switchers(_checked_stages(hers, parameters, count), timing, rounds * blocks, streams),
        draw_players(his, his.checked_values(opponent_parameters, count), streams, "opponent"),
        seat,
        rounds,
        blocks,
        streams,
    )


def _checked_timing(switch_at: object, switch_rate: object, stages: int, rounds: int) -> Timing:
    if (switch_at is None) == (switch_rate is None):
        raise TomfitError(
            "For players who switch between a list of strategies, give either switch_at, such as "
            "[31], or switch_rate, such as 0.01."
        )
    if switch_at is None:
        if (
            isinstance(switch_rate, bool)
            or not isinstance(switch_rate, Real)
            or not 0 <= float(switch_rate) <= 1
        ):
            raise TomfitError(f"switch_rate must lie between 0 and 1, not {switch_rate!r}.")
        return Timing(rate=float(switch_rate))
    at = [whole_number("A round in switch_at", each, 2) for each in as_list(plain(switch_at))]
    return Timing.at_rounds(at, stages, rounds)


def _checked_stages(strategies: Sequence[Strategy], parameters: Any, count: int) -> list[Stage]:
    """`parameters` is a list with a dict for each stage, or one dict for all that have them."""
    for strategy in strategies:
        if "strategy" in strategy.all_parameters:
            raise TomfitError(
                f'{strategy.name} has a parameter "strategy", which names a column of the '
                "switchers' trials. Rename it."
            )
    if isinstance(parameters, list | tuple):
        if len(parameters) != len(strategies):
            raise TomfitError(
                f"parameters lists {len(parameters)}, and strategy lists {len(strategies)}. Give a "
                "dict for each strategy, or one dict for all."
            )
        given = [*parameters]
    else:
        given = _shared_out(strategies, parameters)
    return [
        (strategy, strategy.checked_values(values, count))
        for strategy, values in zip(strategies, given, strict=True)
    ]


def _shared_out(strategies: Sequence[Strategy], parameters: Any) -> list[Mapping[str, object]]:
    if parameters is None:
        return [{} for _ in strategies]
    if not hasattr(parameters, "keys"):
        raise TomfitError("Give parameters as a dict by name, or a list of one for each strategy.")
    shared = dict(parameters)
    known = dict.fromkeys(name for strategy in strategies for name in strategy.all_parameters)
    for name in shared:
        if name not in known:
            raise TomfitError(
                f'None of her strategies has a parameter "{name}". '
                f"They have: {listed(known) or 'none'}."
            )
    return [
        {name: value for name, value in shared.items() if name in strategy.all_parameters}
        for strategy in strategies
    ]
