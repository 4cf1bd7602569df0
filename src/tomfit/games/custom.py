"""A matrix game as the user writes it."""

from typing import Annotated

from pydantic import Field

from tomfit.errors import TomfitError, listed
from tomfit.games.matrix import CUSTOM, Bimatrix, bimatrix, symmetric
from tomfit.settings.fields import Section, Text

_Actions = list[Annotated[int, Field(strict=True)] | Text]
_Table = list[list[float]]
_Payoffs = dict[Text, _Table] | _Table


class CustomGame(Section):
    """Actions and payoffs are given by role, or once for both roles of a symmetric game."""

    actions: dict[Text, _Actions] | _Actions
    payoffs: _Payoffs

    def build(self) -> Bimatrix:
        return self._game_with(self.payoffs)

    def _game_with(self, payoffs: _Payoffs) -> Bimatrix:
        if isinstance(self.actions, list):
            if not isinstance(payoffs, list):
                raise TomfitError(
                    "One list of actions makes the game symmetric, but the payoffs are a mapping. "
                    "Give one table, or give the actions by role too."
                )
            return symmetric(CUSTOM, self.actions, payoffs)
        if isinstance(payoffs, list):
            raise TomfitError(
                f"The actions are given by role ({listed(self.actions)}), but the payoffs are not. "
                "Give a table for each role, or one list of actions for a symmetric game."
            )
        return bimatrix(CUSTOM, self.actions, payoffs)
