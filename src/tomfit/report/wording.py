"""What reports say of a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np
import pandas as pd

from tomfit.citations import Citation
from tomfit.data.section import Reading
from tomfit.games.matrix import CUSTOM, Bimatrix
from tomfit.strategies.strategy import Strategy

NASH_IS_NO_EQUILIBRIUM = '"nash" means uniform play, which is not an equilibrium of this game.'


class Wording(ABC):
    """It lives apart from the game's model code, so that an edit to a sentence refits nothing."""

    references: ClassVar[tuple[Citation, ...]] = ()

    @abstractmethod
    def legend(self, reading: Reading) -> str:
        """Explain the overview that `tomfit check` prints."""

    @abstractmethod
    def task(self, moves: str) -> str:
        """Return the first sentence of the methods, whose subject is `moves`."""

    def options(self, strategies: Sequence[Strategy]) -> Iterable[str]:
        """State, for the methods, the game's settings that bear on these strategies."""
        return ()

    @abstractmethod
    def caveats(self, strategies: Sequence[Strategy], overview: pd.DataFrame) -> Iterable[str]:
        """Warn of what these strategies cannot show. Without data, the overview is empty."""


class MatrixWording(Wording):
    def __init__(self, game: Bimatrix) -> None:
        self._game = game

    def legend(self, reading: Reading) -> str:
        if reading.columns.payoff:
            roles = "The recorded payoffs fit the game and the roles."
        else:
            roles = (
                "No payoff column is mapped: if the roles are swapped, only the win rates can "
                "show it."
            )
        return (
            "A gap in the round numbers counts as a round that both missed.\n"
            "A round is won when it pays her more than the opponent, each on her own scale.\n"
            f"{roles}"
        )

    def task(self, moves: str) -> str:
        name = self._game.name
        game = "a custom matrix game" if name == CUSTOM else name.replace("_", " ")
        return f"{moves} in {game} were modelled, learning anew in each block."

    def caveats(self, strategies: Sequence[Strategy], overview: pd.DataFrame) -> Iterable[str]:
        is_equilibrium = all(
            np.ptp(seat.scaled_payoffs.mean(axis=1)) <= 1e-9 for seat in self._game.seats
        )
        if not is_equilibrium and any(strategy.name == "nash" for strategy in strategies):
            yield NASH_IS_NO_EQUILIBRIUM
