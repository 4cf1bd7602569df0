"""The built-in strategies by name."""

import re

from tomfit.errors import TomfitError, suggestion
from tomfit.games.matrix import MatrixGame
from tomfit.strategies import heuristics
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import OpponentConfidence, theory_of_mind

PAPERS_NINE = (
    *("nash", "biased", "other_regarding", "self_regarding"),
    *("tom0", "tom1", "tom2", "tom3", "tom4"),
)


def named_strategy(
    name: str, game: MatrixGame, opponent_confidence: OpponentConfidence = "highest"
) -> Strategy:
    if order := re.fullmatch(r"tom(0|[1-9][0-9]?)", name):
        return theory_of_mind(int(order[1]), opponent_confidence)
    match name:
        case "nash":
            return heuristics.nash()
        case "biased":
            return heuristics.biased(game)
        case "other_regarding":
            return heuristics.other_regarding()
        case "self_regarding":
            return heuristics.self_regarding()
    raise TomfitError(f'"{name}" is not a strategy. {suggestion(name, PAPERS_NINE)}')
