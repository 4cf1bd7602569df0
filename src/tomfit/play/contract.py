"""The tests that every strategy must pass for its evidence to mean anything."""

from collections.abc import Callable

import numpy as np

from tomfit.arrays import Floats
from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix, Seat
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.waiting import waiting_for

# Primes, so that an axis of lanes cannot pass for one of actions.
_LANES = 11
_ROUNDS = 23
_ENDS = (1e-9, 1 - 1e-9)


def check_contract(strategy: Strategy, game: Bimatrix) -> list[str]:
    """Return the promises that the strategy keeps in both roles, or raise at a broken one."""
    with waiting_for(f'the strategy "{strategy.name}" in its contract test'):
        for seat in game.seats:
            _check_seat(strategy, seat)
    return [
        "gives finite values of the right shape, at the ends of its priors too",
        "draws no random numbers",
        "keeps all that it remembers in its state",
        "keeps its lanes apart",
    ]


def _check_seat(strategy: Strategy, seat: Seat) -> None:
    streams, learner = Streams(0, "contract", range(_LANES)), strategy.learner
    shares = {name: streams.uniform(name, 1)[:, 0] for name in strategy.parameters}
    for share in shares.values():
        share[:2] = _ENDS
    parameters = strategy.at_quantiles(shares)
    own, other = (
        (streams.uniform(side, _ROUNDS).T * len(actions)).astype(np.int64)
        for side, actions in (("own", seat.actions), ("other", seat.other_actions))
    )

    def replay(lanes: slice, meanwhile: Callable[[], object] = lambda: None) -> Floats:
        chosen = {name: values[lanes].copy() for name, values in parameters.items()}
        state, trace = learner.start(seat, chosen, len(range(_LANES)[lanes])), []
        for step, moves in enumerate(zip(own[:, lanes], other[:, lanes], strict=True)):
            if step == _ROUNDS // 2:
                meanwhile()
            trace.append(learner.value(state, seat, chosen).copy())
            state = learner.learn(state, seat, chosen, *(move.copy() for move in moves))
        return np.array(trace)

    def require(found: Floats, fault: str, remedy: str) -> None:
        if not np.allclose(found, expected, rtol=1e-9, atol=1e-12):
            raise TomfitError(f"{strategy.name} {fault}.\n{remedy}.")

    everyone, backwards = slice(None), slice(None, None, -1)
    expected = replay(everyone)
    require(
        replay(everyone),
        "gives other values when the same rounds are played again",
        "Draw no random numbers, and remember nothing outside the state",
    )
    require(
        replay(everyone, meanwhile=lambda: replay(backwards)),
        "is disturbed by another player of its kind",
        "Keep all that a player remembers in the state, not in globals or attributes",
    )
    require(
        np.concatenate([replay(slice(lane, lane + 1)) for lane in range(_LANES)], axis=2),
        "gives a player other values alone than beside others",
        "Lanes are separate players: sum, average or take a maximum with axis=0 only",
    )
