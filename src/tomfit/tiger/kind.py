"""The Tiger Task's entry in the registry of games."""

from tomfit.study.game_kind import GameKind
from tomfit.tiger.models import TigerModels
from tomfit.tiger.reading.drafting import draft_tiger_task
from tomfit.tiger.reading.section import TIGER_FORM, TigerData

TIGER_TASK = GameKind(TigerModels, TigerData, TIGER_FORM, draft_tiger_task)
