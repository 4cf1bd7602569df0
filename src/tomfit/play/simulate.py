"""Let strategies play each other."""

from collections.abc import Sequence

import numpy as np

from tomfit.games.catalogue import Game
from tomfit.games.tiger import TigerGame
from tomfit.play.fixtures import Fixtures
from tomfit.play.histories import MOVE, Histories
from tomfit.play.players import Players, Side, pick
from tomfit.play.streams import Streams
from tomfit.play.tiger_pairs import play_pairs
from tomfit.play.tiger_record import as_histories


def play(
    game: Game,
    subjects: Players,
    opponents: Sequence[Players],
    fixtures: Fixtures,
    streams: Streams,
) -> Histories:
    """Every kind of opponent has parameters for every subject, though each subject faces one."""
    layout = fixtures.unit_starts, fixtures.block_starts, fixtures.roles
    if isinstance(game, TigerGame):
        record, _ = play_pairs(game, subjects, opponents, fixtures, streams)
        return as_histories(game, *layout, record)
    draws = [fixtures.draws(streams, f"{side} moves") for side in ("subject", "opponent")]
    moves = np.empty((2, fixtures.block_starts[-1]), dtype=MOVE)
    for heat in fixtures.heats():
        own_luck, other_luck = (one[heat.draw_places] for one in draws)
        one = Side(subjects, game.seats[heat.role], heat.who)
        other = Side(opponents[heat.opponent], game.seats[1 - heat.role], heat.who)
        played = np.empty((2, *heat.is_real.shape), dtype=MOVE)
        for step, (mine, theirs) in enumerate(zip(*played, strict=True)):
            mine[:] = pick(one.probabilities(), own_luck[step])
            theirs[:] = pick(other.probabilities(), other_luck[step])
            one.learn(mine, theirs)
            other.learn(theirs, mine)
        for side, rounds in zip(moves, played, strict=True):
            side[heat.places] = rounds[heat.is_real]
    return Histories(game.seats, *layout, moves[0], moves[1])
