"""The built-in strategies by name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from tomfit.errors import TomfitError, suggestion
from tomfit.games.matrix import Bimatrix
from tomfit.strategies import heuristics
from tomfit.strategies.bayes_tom import bayesian_theory_of_mind
from tomfit.strategies.challengers.pattern import pattern
from tomfit.strategies.challengers.recency import recency
from tomfit.strategies.challengers.rule import rule
from tomfit.strategies.choice import BOUNDED_SOFTMAX
from tomfit.strategies.definition import strategy_from_object
from tomfit.strategies.influence import influence
from tomfit.strategies.rivals import ewa, fictitious_play, q_learning, win_stay_lose_shift
from tomfit.strategies.strategy import Learner, Strategy
from tomfit.strategies.tom import DEFAULT_INTERPRETATION, Interpretation, theory_of_mind

PAPERS_NINE = (
    *("nash", "biased", "other_regarding", "self_regarding"),
    *("tom0", "tom1", "tom2", "tom3", "tom4"),
)
CHALLENGERS = ("rule", "pattern", "recency", "q_learning", "win_stay_lose_shift")
_RIVALS = {
    "win_stay_lose_shift": win_stay_lose_shift,
    "q_learning": q_learning,
    "fictitious_play": fictitious_play,
    "ewa": ewa,
}
# Their values are means of scaled payoffs.
_BOUNDED = (q_learning, fictitious_play)
_OTHERS: dict[str, Callable[[Bimatrix], Strategy]] = {
    "nash": lambda game: heuristics.nash(),
    "biased": heuristics.biased,
    "other_regarding": lambda game: heuristics.other_regarding(),
    "self_regarding": lambda game: heuristics.self_regarding(),
    "influence": influence,
    "rule": rule,
    "pattern": pattern,
    "recency": lambda game: recency(),
}
BAYESIAN = tuple(f"bayes_tom{order}" for order in range(4))
# All but the orders above tom4.
NAMES = tuple(dict.fromkeys([*PAPERS_NINE, *_RIVALS, *_OTHERS, *BAYESIAN]))


def named_strategy(
    name: str, game: Bimatrix, interpretation: Interpretation = DEFAULT_INTERPRETATION
) -> Strategy:
    if order := re.fullmatch(r"tom(0|[1-9][0-9]?)", name):
        return theory_of_mind(int(order[1]), interpretation)
    if order := re.fullmatch(r"bayes_tom([0-3])", name):
        return bayesian_theory_of_mind(int(order[1]), game)
    if name in _RIVALS:
        return _rival(name)
    if name in _OTHERS:
        return _OTHERS[name](game)
    hint = suggestion(name, NAMES)
    raise TomfitError(f'"{name}" is not a strategy. {hint} For your own, give its .py file.')


def _rival(name: str) -> Strategy:
    rival = _RIVALS[name]
    # The checks around a user's functions would take a third of the time of a fit.
    learner = Learner(rival.start, rival.value, rival.learn, is_plain_numpy=True)
    strategy = strategy_from_object(rival, name, name)
    return replace(
        strategy,
        choice=BOUNDED_SOFTMAX if rival in _BOUNDED else strategy.choice,
        learner=replace(learner, describe=getattr(rival, "describe", learner.describe)),
        tally=getattr(rival, "TALLY", None),
        meaning=rival.MEANING,
        citation=rival.CITATION,
        description=rival.DESCRIPTION,
    )


def default_families(strategies: Iterable[Strategy]) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for strategy in strategies:
        families.setdefault(strategy.family, []).append(strategy.name)
    return families
