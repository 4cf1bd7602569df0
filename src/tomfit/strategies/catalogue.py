"""The built-in strategies by name."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tomfit.errors import TomfitError, suggestion
from tomfit.games.matrix import Bimatrix
from tomfit.strategies import heuristics
from tomfit.strategies.bayes_tom import bayesian_theory_of_mind
from tomfit.strategies.definition import strategy_from_object
from tomfit.strategies.rivals import fictitious_play, q_learning, win_stay_lose_shift
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import OpponentConfidence, theory_of_mind

PAPERS_NINE = (
    *("nash", "biased", "other_regarding", "self_regarding"),
    *("tom0", "tom1", "tom2", "tom3", "tom4"),
)
_RIVALS = {
    "win_stay_lose_shift": win_stay_lose_shift,
    "q_learning": q_learning,
    "fictitious_play": fictitious_play,
}


def named_strategy(
    name: str, game: Bimatrix, opponent_confidence: OpponentConfidence = "highest"
) -> Strategy:
    if order := re.fullmatch(r"tom(0|[1-9][0-9]?)", name):
        return theory_of_mind(int(order[1]), opponent_confidence)
    if order := re.fullmatch(r"bayes_tom([0-3])", name):
        return bayesian_theory_of_mind(int(order[1]), game)
    if name in _RIVALS:
        rival = _RIVALS[name]
        strategy = strategy_from_object(rival, name, name)
        return replace(strategy, meaning=rival.MEANING, citation=rival.CITATION)
    match name:
        case "nash":
            return heuristics.nash()
        case "biased":
            return heuristics.biased(game)
        case "other_regarding":
            return heuristics.other_regarding()
        case "self_regarding":
            return heuristics.self_regarding()
    hint = suggestion(name, [*PAPERS_NINE, *_RIVALS, *(f"bayes_tom{order}" for order in range(4))])
    raise TomfitError(f'"{name}" is not a strategy. {hint} For your own, give its .py file.')


def default_families(strategies: Iterable[Strategy]) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for strategy in strategies:
        families.setdefault(strategy.family, []).append(strategy.name)
    return families
