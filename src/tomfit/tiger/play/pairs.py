"""Let pairs play the Tiger Task."""

from collections.abc import Sequence

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.play.histories import MOVE
from tomfit.play.pairings import Batch, Pairings
from tomfit.play.players import Players, Side, pick
from tomfit.play.streams import Streams
from tomfit.tiger.play.record import Record, opening_rates
from tomfit.tiger.rules import LEFT, LISTEN, RIGHT, SILENCE, UNKNOWN, Context, Task
from tomfit.tiger.strategies.beliefs import PARTNER_OPENS
from tomfit.tiger.strategies.predictions import prediction_probabilities

# `social` knows how often her partner opens, which in turn depends on her. So a block is played
# again, with the same random numbers, and she goes by the rate of the pass before.
_PASSES = 4
_FIRST_RATE = 0.2
_DECK = 10
_PURPOSES = ("moves", "predictions", "growls", "creaks", "tigers")
# By the other's action: the sounds, the right one first.
_SOUNDS = np.array([[LEFT, RIGHT, SILENCE], [SILENCE, LEFT, RIGHT], [RIGHT, LEFT, SILENCE]])


def play_pairs(
    game: Task,
    subjects: Players,
    partners: Sequence[Players],
    pairings: Pairings,
    streams: Streams,
) -> tuple[Record, Record]:
    """Return the subjects' steps and their partners'. A lone player's partner has only UNKNOWN."""
    draws = {
        purpose: [pairings.draws(streams, f"{side} {purpose}") for side in ("subject", "opponent")]
        for purpose in _PURPOSES
    }
    table = np.empty((2, len(Record._fields), pairings.block_starts[-1]), dtype=MOVE)
    for batch in pairings.batches():
        uniforms = {
            key: np.array([drawn[batch.draw_places] for drawn in draws[key]]) for key in draws
        }
        if game.shuffles_hints:
            for purpose in ("growls", "creaks"):
                uniforms[purpose] = _in_decks(uniforms[purpose], batch)
        context, pair = game.seats[batch.role], [subjects, partners[batch.opponent]]
        pair = pair[:1] if context.is_alone else pair
        rates = np.full((2, len(batch.who)), _FIRST_RATE)
        owners = np.broadcast_to(batch.who, batch.is_real.shape)[batch.is_real]
        needs_rates = any(player.strategy.covariates for player in pair) and not context.is_alone
        for _ in range(_PASSES if needs_rates else 1):
            sides = [
                Side(players, context, batch.who, {PARTNER_OPENS: rate})
                for players, rate in zip(pair, rates, strict=False)
            ]
            played = _play_block(sides, context, uniforms)[:, :, batch.is_real]
            seen = (Record(*arrays).partner_action for arrays in played)
            rates = np.array([opening_rates(actions, owners, owners.max() + 1) for actions in seen])
            rates = rates[:, batch.who]
        table[:, :, batch.places] = played
    return Record(*table[0]), Record(*table[1])


def _in_decks(uniforms: Floats, batch: Batch) -> Floats:
    """Give each ten of a block's rounds one number from every tenth of (0, 1)."""
    dealt = np.empty_like(uniforms)
    for first in range(0, uniforms.shape[1], _DECK):
        hand, is_real = uniforms[:, first : first + _DECK], batch.is_real[first : first + _DECK]
        # A last, short hand takes some of the ten: those from a random place on.
        turn = (hand[:, :1] * 2**20 % 1 * _DECK).astype(int)
        tenths = (np.where(is_real, hand, 2).argsort(axis=1).argsort(axis=1) + turn) % _DECK
        dealt[:, first : first + _DECK] = (tenths + hand * 2**10 % 1) / _DECK
    return dealt


def _play_block(sides: list[Side], context: Context, uniforms: dict[str, Floats]) -> Integers:
    """Return players x the fields of a record x rounds x lanes."""
    rules, (_, rounds, lanes) = context.rules, uniforms["moves"].shape
    played = np.full((2, len(Record._fields), rounds, lanes), UNKNOWN, dtype=MOVE)
    nothing = np.full(lanes, UNKNOWN, dtype=MOVE)
    sounds = np.take_along_axis(rules.creaks, _SOUNDS, axis=1)
    tiger = (uniforms["tigers"][1, 0] < 0.5).astype(MOVE)
    for step in range(rounds):
        plays = [side.probabilities() for side in sides]
        actions = [pick(play, uniforms["moves"][index, step]) for index, play in enumerate(plays)]
        moves = np.any(np.not_equal(actions, LISTEN), axis=0)
        next_tiger = np.where(moves, uniforms["tigers"][0, step] < 0.5, tiger)
        for index, (side, action) in enumerate(zip(sides, actions, strict=True)):
            if rules.is_experiment:
                growl = np.where(uniforms["growls"][0, step] < rules.growl, tiger, 1 - tiger)
            else:
                is_right = uniforms["growls"][index, step] < rules.growl
                growl = np.where(is_right, next_tiger, 1 - next_tiger)
            creak = other = prediction = nothing
            if not context.is_alone:
                other = actions[1 - index]
                creak = _SOUNDS[other, pick(sounds[other].T, uniforms["creaks"][index, step])]
                named = prediction_probabilities(
                    side.strategy, side.state, context, side.parameters
                )
                # Without a model of her partner, she expects her to act as she would herself.
                named = plays[index] if named is None else named
                prediction = pick(named, uniforms["predictions"][index, step])
            # An opener hears no growl, and in the textbook no creak that means anything.
            growl = np.where(action == LISTEN, growl, UNKNOWN)
            creak = np.where((action == LISTEN) | rules.is_experiment, creak, UNKNOWN)
            record = Record(action, growl, creak, tiger, other, prediction)
            played[index, :, step] = record
            side.learn(action, record.perceived(rules))
        tiger = next_tiger
    return played
