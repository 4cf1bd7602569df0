"""A matrix game as the user writes it."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from tomfit.errors import TomfitError, listed
from tomfit.games.matrix import CUSTOM, Bimatrix, bimatrix, symmetric
from tomfit.games.treatments import COLUMNS, Treatments
from tomfit.settings.faults import SettingError, blaming
from tomfit.settings.fields import Section, Text

_Actions = list[Annotated[int, Field(strict=True)] | Text]
_Table = list[list[float]]
_Payoffs = dict[Text, _Table] | _Table


class CustomGame(Section):
    """Actions and payoffs are given by role, or once for both roles of a symmetric game."""

    actions: dict[Text, _Actions] | _Actions
    payoffs: _Payoffs | None = None
    # By column of the trials, and then by level.
    payoffs_by: dict[Text, dict[Text, _Payoffs]] = {}

    def build(self) -> Bimatrix:
        games = [] if self.payoffs is None else [self._game_with(self.payoffs)]
        if not self.payoffs_by:
            if not games:
                raise SettingError(("game", "payoffs"), "this setting is required. Add it.")
            return games[0]
        by = self._column()
        # Sorted, so that no random number depends on the order in which they are written.
        levels = tuple(sorted(self.payoffs_by[by]))
        for level in levels:
            with blaming("game", "payoffs_by", by, level):
                games.append(self._game_with(self.payoffs_by[by][level]))
        return replace(
            games[0],
            seats=tuple(seat for game in games for seat in game.seats),
            treatments=Treatments(by, levels, has_usual=self.payoffs is not None),
        )

    def _column(self) -> str:
        for by, levels in self.payoffs_by.items():
            place = ("game", "payoffs_by", by)
            if by not in COLUMNS:
                problem = f'Payoffs differ by group, condition or block, and not by "{by}".'
                raise SettingError(place, f"{problem} Put the levels under one of those.")
            if not levels:
                raise SettingError(place, f"This names no {by}. Give one its payoffs.")
        if len(self.payoffs_by) > 1:
            raise SettingError(
                ("game", "payoffs_by"),
                f"Payoffs can depend on only one column, and here are {listed(self.payoffs_by)}. "
                "Join the columns into one, as in data.columns.block: [treatment, block].",
            )
        return next(iter(self.payoffs_by))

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
