"""What the config needs to know of a kind of game, before any game is chosen."""

from collections.abc import Callable
from dataclasses import dataclass

from tomfit.data.drafting.matrix import confirm_by_payoffs, draft_matrix_game
from tomfit.data.drafting.sample import Sample
from tomfit.data.drafting.writing import Draft, Trying
from tomfit.data.section import MATRIX_FORM, Data, TableForm
from tomfit.study.models import Models


@dataclass(frozen=True)
class GameKind:
    # These add its keys to the config. `models` also builds its `Game`.
    models: type[Models]
    data: type[Data]
    form: TableForm
    # For `tomfit init`. It gives None for a table that is not of this kind.
    draft: Callable[[Sample, dict[str, object]], Draft | None]
    # Tests the guesses of a draft that can be read, and returns what speaks against them.
    confirm: Callable[[Draft, Trying], str | None] = lambda draft, problem_with: None


MATRIX_GAMES = GameKind(Models, Data, MATRIX_FORM, draft_matrix_game, confirm_by_payoffs)
