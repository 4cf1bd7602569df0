"""Let pairs play the Tiger Task."""

from collections.abc import Sequence

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.tiger import LEFT, LISTEN, RIGHT, SILENCE, UNKNOWN, Context, TigerGame
from tomfit.play.fixtures import Fixtures, Heat
from tomfit.play.histories import MOVE
from tomfit.play.players import Players, Side, pick
from tomfit.play.streams import Streams
from tomfit.play.tiger_record import Record, opening_rates
from tomfit.strategies.tiger.beliefs import PARTNER_OPENS
from tomfit.strategies.tiger.predictions import prediction_probabilities

# `social` knows how often her partner opens, which in turn depends on her. So a block is played
# again, with the same luck, and she goes by the rate of the pass before.
_PASSES = 4
_FIRST_RATE = 0.2
_DECK = 10
_PURPOSES = ("moves", "predictions", "growls", "creaks", "tigers")
# By the other's action: the sounds, the right one first.
_SOUNDS = np.array([[LEFT, RIGHT, SILENCE], [SILENCE, LEFT, RIGHT], [RIGHT, LEFT, SILENCE]])


def play_pairs(
    game: TigerGame,
    subjects: Players,
    partners: Sequence[Players],
    fixtures: Fixtures,
    streams: Streams,
) -> tuple[Record, Record]:
    """Return the subjects' steps and their partners'. A lone player's partner has only UNKNOWN."""
    draws = {
        purpose: [fixtures.draws(streams, f"{side} {purpose}") for side in ("subject", "opponent")]
        for purpose in _PURPOSES
    }
    table = np.empty((2, len(Record._fields), fixtures.block_starts[-1]), dtype=MOVE)
    for heat in fixtures.heats():
        luck = {key: np.array([one[heat.draw_places] for one in draws[key]]) for key in draws}
        if game.shuffles_hints:
            for purpose in ("growls", "creaks"):
                luck[purpose] = _in_decks(luck[purpose], heat)
        context, pair = game.seats[heat.role], [subjects, partners[heat.opponent]]
        pair = pair[:1] if context.is_alone else pair
        rates = np.full((2, len(heat.who)), _FIRST_RATE)
        owners = np.broadcast_to(heat.who, heat.is_real.shape)[heat.is_real]
        needs_rates = any(one.strategy.covariates for one in pair) and not context.is_alone
        for _ in range(_PASSES if needs_rates else 1):
            sides = [
                Side(players, context, heat.who, {PARTNER_OPENS: rate})
                for players, rate in zip(pair, rates, strict=False)
            ]
            played = _play_block(sides, context, luck)[:, :, heat.is_real]
            seen = (Record(*one).partner_action for one in played)
            rates = np.array([opening_rates(one, owners, owners.max() + 1) for one in seen])
            rates = rates[:, heat.who]
        table[:, :, heat.places] = played
    return Record(*table[0]), Record(*table[1])


def _in_decks(luck: Floats, heat: Heat) -> Floats:
    """Give each ten of a block's rounds one number from every tenth of (0, 1)."""
    dealt = np.empty_like(luck)
    for first in range(0, luck.shape[1], _DECK):
        hand, is_real = luck[:, first : first + _DECK], heat.is_real[first : first + _DECK]
        # A last, short hand takes some of the ten: those from a random place on.
        turn = (hand[:, :1] * 2**20 % 1 * _DECK).astype(int)
        tenths = (np.where(is_real, hand, 2).argsort(axis=1).argsort(axis=1) + turn) % _DECK
        dealt[:, first : first + _DECK] = (tenths + hand * 2**10 % 1) / _DECK
    return dealt


def _play_block(sides: list[Side], context: Context, luck: dict[str, Floats]) -> Integers:
    """Return players x the fields of a record x rounds x lanes."""
    rules, (_, rounds, lanes) = context.rules, luck["moves"].shape
    played = np.full((2, len(Record._fields), rounds, lanes), UNKNOWN, dtype=MOVE)
    nothing = np.full(lanes, UNKNOWN, dtype=MOVE)
    sounds = np.take_along_axis(rules.creaks, _SOUNDS, axis=1)
    tiger = (luck["tigers"][1, 0] < 0.5).astype(MOVE)
    for step in range(rounds):
        plays = [side.probabilities() for side in sides]
        actions = [pick(play, luck["moves"][index, step]) for index, play in enumerate(plays)]
        moves = np.any(np.not_equal(actions, LISTEN), axis=0)
        next_tiger = np.where(moves, luck["tigers"][0, step] < 0.5, tiger)
        for index, (side, action) in enumerate(zip(sides, actions, strict=True)):
            if rules.is_experiment:
                growl = np.where(luck["growls"][0, step] < rules.growl, tiger, 1 - tiger)
            else:
                is_right = luck["growls"][index, step] < rules.growl
                growl = np.where(is_right, next_tiger, 1 - next_tiger)
            creak = other = prediction = nothing
            if not context.is_alone:
                other = actions[1 - index]
                creak = _SOUNDS[other, pick(sounds[other].T, luck["creaks"][index, step])]
                named = prediction_probabilities(
                    side.strategy, side.state, context, side.parameters
                )
                # Without a model of her partner, she expects her to act as she would herself.
                named = plays[index] if named is None else named
                prediction = pick(named, luck["predictions"][index, step])
            # An opener hears no growl, and in the textbook no creak that means anything.
            growl = np.where(action == LISTEN, growl, UNKNOWN)
            creak = np.where((action == LISTEN) | rules.is_experiment, creak, UNKNOWN)
            record = Record(action, growl, creak, tiger, other, prediction)
            played[index, :, step] = record
            side.learn(action, record.perceived(rules))
        tiger = next_tiger
    return played
