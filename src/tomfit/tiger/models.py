"""What the Tiger Task adds to the settings that say what is fitted."""

from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from tomfit.settings.faults import SettingError
from tomfit.study.game import Game
from tomfit.study.models import Models
from tomfit.tiger.game import TigerGame
from tomfit.tiger.rules import Task
from tomfit.tiger.settings import TigerSettings


class TigerModels(Models):
    tiger: TigerSettings = TigerSettings()
    """With `game: tiger`, the [Tiger Task](tiger.md) and its strategies. By default it has six."""

    def build_game(self, other_games: Sequence[str] = ()) -> Game:
        if self.game == Task.name:
            if self.learning_carries_over:
                raise SettingError(
                    ("learning_carries_over",),
                    "This is for matrix games. The Tiger Task's strategies start each block anew, "
                    "as the tiger does. Remove this.",
                )
            return TigerGame(self.tiger)
        if "tiger" in self.model_fields_set:
            raise SettingError(("tiger",), "This needs `game: tiger`. Add that, or remove this.")
        return super().build_game([*other_games, Task.name])

    @model_validator(mode="after")
    def _all_score_the_same_answers(self) -> Self:
        for index, strategy in enumerate(self.built_strategies):
            if self.tiger.score_predictions and not strategy.learner.predict_other:
                raise SettingError(
                    ("strategies", index),
                    f"{strategy.name} makes no predictions, so its evidence would be of other "
                    "data. Remove it, or switch tiger.score_predictions off.",
                )
        return self
