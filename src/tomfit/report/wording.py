"""What reports say of a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tomfit.citations import Citation
from tomfit.data.section import Reading
from tomfit.errors import listed
from tomfit.games.matrix import CUSTOM, Bimatrix
from tomfit.strategies.strategy import Strategy

NASH_IS_NO_EQUILIBRIUM = '"nash" means uniform play, which is not an equilibrium of this game.'


class Wording(ABC):
    """It lives apart from the game's model code, so that an edit to a sentence refits nothing."""

    def references(self) -> Iterable[Citation]:
        """Return the sources that `task` cites."""
        return ()

    @abstractmethod
    def legend(self, reading: Reading) -> str:
        """Explain the overview that `tomfit check` prints."""

    @abstractmethod
    def task(self, moves: str) -> str:
        """Return the first sentence of the methods, whose subject is `moves`."""

    def treatments(self) -> Iterable[str]:
        """State, for the methods, how the payoffs differed among the recorded players."""
        return ()

    def contrast_caveats(self) -> Iterable[str]:
        """Warn those who compare players whose payoffs differed."""
        return ()

    def options(self, strategies: Sequence[Strategy]) -> Iterable[str]:
        """State, for the methods, the game's settings that bear on these strategies."""
        return ()

    @abstractmethod
    def caveats(self, strategies: Sequence[Strategy], overview: pd.DataFrame) -> Iterable[str]:
        """Warn of what these strategies cannot show. Without data, the overview is empty."""


class MatrixWording(Wording):
    def __init__(self, game: Bimatrix, learning_carries_over: bool = False) -> None:
        self._game, self._carries_over = game, learning_carries_over

    def legend(self, reading: Reading) -> str:
        if reading.columns.payoff:
            roles = "The recorded payoffs fit the game and the roles."
        else:
            roles = (
                "No payoff column is mapped: if the roles are swapped, only the win rates can "
                "show it."
            )
        if treatments := self._game.treatments:
            levels = listed(treatments.levels)
            roles = f"The {treatments.by}s with payoffs of their own: {levels}.\n{roles}"
        return (
            "A gap in the round numbers counts as a round that both missed.\n"
            "A round is won when it pays her more than the opponent, each on her own scale.\n"
            f"{roles}"
        )

    def task(self, moves: str) -> str:
        name = self._game.name
        game = "a custom matrix game" if name == CUSTOM else name.replace("_", " ")
        if self._carries_over:
            return (
                f"{moves} in {game} were modelled, with the learning of both players carried "
                "over from each block to the next, but never between conditions."
            )
        return f"{moves} in {game} were modelled, learning anew in each block."

    def treatments(self) -> Iterable[str]:
        if by := self._game.payoffs_differ_by:
            yield f"The payoffs differed by {by}, and each {by} was modelled under its own."

    def contrast_caveats(self) -> Iterable[str]:
        by = self._game.payoffs_differ_by
        if by == "block":
            yield (
                "The payoffs differ by block, and one strategy with one set of parameters was "
                "fitted to all of a player's blocks in a condition. Where groups or conditions "
                "have different blocks, a contrast between them is also one between games."
            )
        elif by:
            yield (
                f"The payoffs differ by {by}, so a contrast between {by}s is also one between "
                "games. A strategy may be easier to detect in one of them, and a temperature is "
                "measured against the payoffs of each."
            )

    def caveats(self, strategies: Sequence[Strategy], overview: pd.DataFrame) -> Iterable[str]:
        games = self._game.by_treatment if len(overview) else [self._game.usual()]
        if len(overview):
            yield from self.contrast_caveats()
        if any(strategy.name == "nash" for strategy in strategies):
            verdicts = {_uniform_is_equilibrium(game) for game in games}
            if verdicts == {False}:
                yield NASH_IS_NO_EQUILIBRIUM
            elif False in verdicts:
                yield (
                    '"nash" means uniform play, which is an equilibrium under only some of the '
                    "payoffs."
                )


def _uniform_is_equilibrium(game: Bimatrix) -> bool:
    return all(np.ptp(seat.scaled_payoffs.mean(axis=1)) <= 1e-9 for seat in game.seats)
