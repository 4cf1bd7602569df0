"""Let strategies play each other in a matrix game."""

from collections.abc import Sequence

import numpy as np

from tomfit.games.matrix import Bimatrix
from tomfit.play.histories import MISSED, MOVE, Histories, facing
from tomfit.play.pairings import Pairings
from tomfit.play.players import Players, Side, pick
from tomfit.play.streams import Streams
from tomfit.play.switchers import Switchers, SwitchingSide


def play(
    game: Bimatrix,
    subjects: Players | Switchers,
    opponents: Sequence[Players],
    pairings: Pairings,
    streams: Streams,
) -> Histories:
    """Every kind of opponent has parameters for every subject, though each subject faces one."""
    layout = pairings.unit_starts, pairings.block_starts, pairings.roles
    draws = [pairings.draws(streams, f"{side} moves") for side in ("subject", "opponent")]
    moves = np.empty((2, pairings.block_starts[-1]), dtype=MOVE)
    for batch in pairings.batches():
        own_uniforms, other_uniforms = (side[batch.draw_places] for side in draws)
        one = (
            SwitchingSide(subjects, game.seats[batch.role], batch.draw_places)
            if isinstance(subjects, Switchers)
            else Side(subjects, game.seats[batch.role], batch.who)
        )
        other = Side(opponents[batch.opponent], game.seats[facing(batch.role)], batch.who)
        played = np.empty((2, *batch.is_real.shape), dtype=MOVE)
        for step, (mine, theirs) in enumerate(zip(*played, strict=True)):
            mine[:] = pick(one.probabilities(), own_uniforms[step])
            theirs[:] = pick(other.probabilities(), other_uniforms[step])
            theirs[batch.is_skipped[step]] = MISSED
            one.learn_if_complete(mine, theirs)
            other.learn_if_complete(theirs, mine)
        for side, rounds in zip(moves, played, strict=True):
            side[batch.places] = rounds[batch.is_real]
    moves[1, pairings.is_missed] = MISSED
    return Histories(game.seats, *layout, moves[0], moves[1])
