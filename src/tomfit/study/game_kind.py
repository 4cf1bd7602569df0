"""What the config needs to know of a kind of game, before any game is chosen."""

from collections.abc import Callable
from dataclasses import dataclass

from tomfit.data.drafting.draft import Draft
from tomfit.data.drafting.matrix import draft_matrix_game
from tomfit.data.drafting.sample import Sample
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


MATRIX_GAMES = GameKind(Models, Data, MATRIX_FORM, draft_matrix_game)
