"""The registry of games."""

from tomfit.data.section import Data
from tomfit.settings.fields import joined
from tomfit.study.game_kind import MATRIX_GAMES
from tomfit.study.models import Models
from tomfit.tiger.kind import TIGER_TASK

# `tomfit init` tries them in this order, and any table passes for a matrix game's.
GAMES = [TIGER_TASK, MATRIX_GAMES]


AnyModels: type[Models] = joined("Models", [kind.models for kind in GAMES])
AnyData: type[Data] = joined("Data", [kind.data for kind in GAMES])
