"""Let strategies play each other."""

from collections.abc import Sequence

import numpy as np

from tomfit.games.catalogue import Game
from tomfit.games.tiger import TigerGame
from tomfit.play.histories import MOVE, Histories
from tomfit.play.pairings import Pairings
from tomfit.play.players import Players, Side, pick
from tomfit.play.streams import Streams
from tomfit.play.tiger_pairs import play_pairs
from tomfit.play.tiger_record import as_histories


def play(
    game: Game,
    subjects: Players,
    opponents: Sequence[Players],
    pairings: Pairings,
    streams: Streams,
) -> Histories:
    """Every kind of opponent has parameters for every subject, though each subject faces one."""
    layout = pairings.unit_starts, pairings.block_starts, pairings.roles
    if isinstance(game, TigerGame):
        record, _ = play_pairs(game, subjects, opponents, pairings, streams)
        return as_histories(game, *layout, record)
    draws = [pairings.draws(streams, f"{side} moves") for side in ("subject", "opponent")]
    moves = np.empty((2, pairings.block_starts[-1]), dtype=MOVE)
    for batch in pairings.batches():
        own_uniforms, other_uniforms = (one[batch.draw_places] for one in draws)
        one = Side(subjects, game.seats[batch.role], batch.who)
        other = Side(opponents[batch.opponent], game.seats[1 - batch.role], batch.who)
        played = np.empty((2, *batch.is_real.shape), dtype=MOVE)
        for step, (mine, theirs) in enumerate(zip(*played, strict=True)):
            mine[:] = pick(one.probabilities(), own_uniforms[step])
            theirs[:] = pick(other.probabilities(), other_uniforms[step])
            one.learn(mine, theirs)
            other.learn(theirs, mine)
        for side, rounds in zip(moves, played, strict=True):
            side[batch.places] = rounds[batch.is_real]
    return Histories(game.seats, *layout, moves[0], moves[1])
