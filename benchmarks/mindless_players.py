"""Players with no model of the other's mind. They share no code with tomfit, which they test.

A kind is a generator for a whole group. It yields the log-odds of the next move, as players x
actions, and is sent the `Round` that followed. Each player draws her own parameters.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

PLAYERS = 40
# Her role, the actions, and her payoffs. Both games are zero-sum.
GAMES = {
    "matching_pennies": ("matcher", [0, 1], [[1, -1], [-1, 1]]),
    "rock_paper_scissors": (
        "row",
        ["rock", "paper", "scissors"],
        [[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
    ),
}


class Round(NamedTuple):
    # Her move, as a 1 among zeros.
    move: np.ndarray
    # What each action would have paid: 1, 0 or -1.
    payoffs: np.ndarray

    @property
    def payoff(self):
        return (self.move * self.payoffs).sum(axis=1, keepdims=True)


def between(random, low, high):
    return random.uniform(low, high, (PLAYERS, 1))


def whole_between(random, low, high):
    return random.integers(low, high + 1, (PLAYERS, 1))


def avoids_last_three(random, zeros):
    weight, moves = between(random, -0.9, -0.5), [zeros]
    while True:
        last = yield weight * sum(moves[-3:])
        moves.append(last.move)


def repeats_two_ago(random, zeros):
    weight, moves = between(random, 0.9, 1.5), [zeros, zeros]
    while True:
        last = yield weight * moves[-2]
        moves.append(last.move)


def q_learner(random, zeros):
    rate, weight, values = between(random, 0.1, 0.7), between(random, 1, 3), zeros
    while True:
        last = yield weight * values
        values = values + rate * last.move * (last.payoff - values)


def sticky(random, zeros):
    weight = between(random, 0.5, 1.5)
    last = yield zeros
    while True:
        last = yield weight * last.move


def biased(random, zeros):
    leanings = random.normal(0, 0.7, zeros.shape)
    while True:
        yield leanings


def asymmetric_win_stay(random, zeros):
    """Stay after a win more surely than she shifts after anything else."""
    stay, shift = between(random, 1.5, 2.5), between(random, 0, 1)
    last = yield zeros
    while True:
        last = yield np.where(last.payoff > 0, stay, -shift) * last.move


def gamblers_fallacy(random, zeros):
    """Expect the other's recent moves not to come again."""
    rate, weight, paid = between(random, 0.2, 0.6), between(random, 0.5, 1.5), zeros
    while True:
        last = yield -weight * paid
        paid = paid + rate * (last.payoffs - paid)


def balances_counts(random, zeros):
    """Favour the moves that she has played least since the start."""
    weight, counts = between(random, 0.2, 0.8), zeros
    while True:
        last = yield -weight * counts
        counts = counts + last.move


def preferred_runs(random, zeros):
    """Repeat a move two to four times, and then change."""
    length, weight = whole_between(random, 2, 4), between(random, 1, 2.5)
    runs = zeros
    while True:
        last = yield np.where(runs < length, weight, -weight) * (runs > 0)
        runs = (runs + 1) * last.move


def leaves_after_losses(random, zeros):
    """Keep a move until it has lost two or three times since she took it up."""
    patience, weight = whole_between(random, 2, 3), between(random, 1, 2.5)
    last, losses = (yield zeros), zeros
    while True:
        losses = (losses + (last.payoff < 0)) * last.move
        last = yield np.where(losses < patience, weight, -weight) * last.move


def drifting_bias(random, zeros):
    """Have favourites that wander, whatever happens in the game."""
    memory, spread = between(random, 0.9, 0.98), between(random, 0.7, 1.4)
    leanings = random.normal(0, spread, zeros.shape)
    while True:
        yield leanings
        leanings = random.normal(memory * leanings, spread * np.sqrt(1 - memory**2))


def cycles_with_slips(random, zeros):
    """Go round her own sequence of three to six moves, and keep her place after a slip."""
    length, weight = whole_between(random, 3, 6)[:, 0], between(random, 1.5, 3)
    actions, place = zeros.shape[1], 0
    sequences = np.eye(actions)[random.integers(actions, size=(PLAYERS, 6))]
    while True:
        yield weight * sequences[np.arange(PLAYERS), place]
        place = (place + 1) % length


def reward_and_habit(random, zeros):
    """Learn quickly what pays, and slowly a habit of what she has played."""
    fast, slow = between(random, 0.3, 0.8), between(random, 0.05, 0.2)
    greed, inertia = between(random, 0.5, 2), between(random, 0.5, 2)
    values = habits = zeros
    while True:
        last = yield greed * values + inertia * habits
        values = values + fast * last.move * (last.payoff - values)
        habits = habits + slow * (last.move - habits)


def changes_routine(random, zeros):
    """Either repeat her move or step through the actions, and perhaps swap routine after a loss."""
    fickleness, weight = between(random, 0.3, 0.8), between(random, 1.5, 3)
    last, is_stepping = (yield zeros), between(random, 0, 1) < 0.5
    while True:
        is_stepping ^= (last.payoff < 0) & (between(random, 0, 1) < fickleness)
        last = yield weight * np.where(is_stepping, np.roll(last.move, 1, axis=1), last.move)


def restless_win_stay(random, zeros):
    """Stay after a win and shift after a loss, but tire of what she has played lately."""
    reaction, boredom = between(random, 0.5, 1.5), between(random, 1, 3)
    rate = between(random, 0.2, 0.5)
    last, lately = (yield zeros), zeros
    while True:
        lately = lately + rate * (last.move - lately)
        last = yield reaction * last.payoff * last.move - boredom * lately


def coin(random, zeros):
    while True:
        yield zeros


def frequency_learner(random, zeros):
    """Reply by softmax to the other's recent moves."""
    rate, weight, paid = between(random, 0.1, 0.7), between(random, 1, 3), zeros
    while True:
        last = yield weight * paid
        paid = paid + rate * (last.payoffs - paid)


# The challengers were designed with these in view.
KNOWN = [
    avoids_last_three,
    repeats_two_ago,
    q_learner,
    sticky,
    biased,
    asymmetric_win_stay,
    gamblers_fallacy,
]
# These were written after the challengers and before any result. Retuning one would spoil the test.
HELD_OUT = [
    balances_counts,
    preferred_runs,
    leaves_after_losses,
    drifting_bias,
    cycles_with_slips,
    reward_and_habit,
    changes_routine,
    restless_win_stay,
]
OPPONENTS = [coin, frequency_learner]


def play(kind, opponent, game, rounds, random):
    """Return the trials of a group, each player in closed loop with an opponent of her own."""
    role, actions, payoffs = GAMES[game]
    actions, payoffs, flags = np.array(actions), np.array(payoffs), np.eye(len(actions))
    zeros = np.zeros((PLAYERS, len(actions)))
    she, he = kind(random, zeros), opponent(random, zeros)
    odds, moves = [next(she), next(he)], []
    for _ in range(rounds):
        # The largest after Gumbel noise is a draw from the softmax.
        hers, his = random.gumbel(odds).argmax(axis=2)
        moves.append((hers, his))
        odds = [
            she.send(Round(flags[hers], payoffs.T[his])),
            he.send(Round(flags[his], -payoffs[hers])),
        ]
    hers, his = actions[np.array(moves)].transpose(1, 2, 0).reshape(2, -1)
    subjects, numbers = np.indices((PLAYERS, rounds)).reshape(2, -1) + 1
    columns = {"subject": subjects, "round": numbers, "action": hers, "opponent_action": his}
    return pd.DataFrame(columns).assign(role=role)
