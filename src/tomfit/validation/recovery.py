"""Model recovery: simulate players of a known strategy, and see which strategy fits them best."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.games.matrix import MatrixGame
from tomfit.play.histories import Histories
from tomfit.play.simulate import draw_players, play
from tomfit.play.streams import Streams
from tomfit.strategies.strategy import Strategy

# Evidences this close are equal but for rounding.
_TIE = 1e-9


@dataclass(frozen=True)
class Design:
    """The schedules of simulated players, each a list of (role, rounds), and their shares."""

    name: str
    schedules: list[list[tuple[int, int]]]
    shares: list[float]

    @property
    def most_rounds(self) -> int:
        return max(sum(rounds for _, rounds in schedule) for schedule in self.schedules)


def design_of_length(rounds: int) -> Design:
    return Design(f"{rounds} rounds", [[(0, rounds)], [(1, rounds)]], [0.5, 0.5])


def design_like(recorded: Iterable[Histories]) -> Design:
    """Copy the recorded units' roles and blocks. A block is as long as it has scored rounds."""
    counts: Counter[tuple[tuple[int, int], ...]] = Counter()
    for histories in recorded:
        roles, lengths = histories.block_seats.tolist(), histories.scored_by_block.tolist()
        for first, stop in zip(histories.unit_starts, histories.unit_starts[1:], strict=False):
            blocks = zip(roles[first:stop], lengths[first:stop], strict=True)
            counts[tuple(sorted(block for block in blocks if block[1]))] += 1
    del counts[()]
    schedules = sorted(counts)
    shares = [counts[schedule] / counts.total() for schedule in schedules]
    return Design("as recorded", [list(schedule) for schedule in schedules], shares)


def simulate_design(
    game: MatrixGame, design: Design, generator: Strategy, opponent: Strategy, streams: Streams
) -> Histories:
    picks = np.searchsorted(np.cumsum(design.shares[:-1]), streams.uniform("schedule", 1)[:, 0])
    return play(
        game,
        draw_players(generator, streams, "subject"),
        draw_players(opponent, streams, "opponent"),
        [design.schedules[pick] for pick in picks],
        streams,
        design.most_rounds,
    )


def best_strategies(log_evidence: Floats, luck: Floats) -> Integers:
    """Return each player's best column. Lots decide a tie, lest the first strategy win them all."""
    tied = log_evidence >= log_evidence.max(axis=1, keepdims=True) - _TIE
    return (np.cumsum(tied, axis=1) > (luck * tied.sum(axis=1))[:, None]).argmax(axis=1)
