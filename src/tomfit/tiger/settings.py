"""The `tiger` section of the config, and the game and strategies that it describes."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.labels import label_key
from tomfit.settings.faults import blaming
from tomfit.settings.fields import Count, Section, Text
from tomfit.settings.limits import MOST_HORIZON, at_most
from tomfit.strategies.heuristics import nash
from tomfit.strategies.strategy import Strategy
from tomfit.tiger.payoff_settings import PayoffChoice, built_payoffs
from tomfit.tiger.planners import PLANNERS, check_feasible, planner
from tomfit.tiger.planners.level_2 import POOLS
from tomfit.tiger.planners.limits import MOST_POOLS
from tomfit.tiger.rules import LONE, RULES, Context, Task
from tomfit.tiger.strategies.beliefs import BELIEF_MODELS, BeliefOptions, belief_strategy
from tomfit.tiger.strategies.predictions import with_predictions

Accuracy = Annotated[float, Field(ge=0.5, lt=1)]
_USUAL_PAYOFFS = {"cooperative": "cooperative", "competitive": "competitive", LONE: "neutral"}


class PlannerOptions(Section):
    horizon: Annotated[Count, at_most(MOST_HORIZON, "steps")] = 3
    """How many steps she plans, afresh at each step."""
    discount: Annotated[float, Field(gt=0, lt=1)] = 0.95
    """The worth of a reward that comes one step later. Under 1."""
    partner_noise: Annotated[float, Field(gt=0, le=1)] = 0.05
    """How often the modelled partner acts at random."""
    pools: Annotated[int, Field(ge=1, le=MOST_POOLS, strict=True)] = POOLS
    """How many of her partner's possible beliefs `ipomdp2` keeps apart. More are slower, and more
    exact."""


class TigerSettings(Section):
    rules: Literal["experiment", "textbook"] = "experiment"
    """What the players [hear and see](tiger.md#rules-and-payoffs): as in the `experiment`, or in
    the `textbook`."""
    growl: Accuracy | None = None
    """How often a growl is right. By default, as the rules have it."""
    creak: Accuracy | None = None
    """How often a creak is right. By default, as the rules have it."""
    payoffs: dict[Text, PayoffChoice] = {}
    """For each context, the name of a [set of payoffs](tiger.md#rules-and-payoffs), or your own as
    `{joint: 3 x 3 numbers, alone: 3 numbers}`."""
    shuffled_hints: bool = False
    """Whether simulated hints are drawn without replacement, in tens."""
    beliefs: BeliefOptions = BeliefOptions()
    """The options of `beta` and `social`."""
    planners: PlannerOptions = PlannerOptions()
    """The options of `pomdp`, `ipomdp1` and `ipomdp2`."""
    score_predictions: bool = False
    """Whether predictions of the partner's action count in the evidence."""

    @cached_property
    def task(self) -> Task:
        usual = RULES[self.rules]
        rules = replace(usual, growl=self.growl or usual.growl, creak=self.creak or usual.creak)
        given = {
            label_key(name) if label_key(name) in _USUAL_PAYOFFS else name: payoffs
            for name, payoffs in self.payoffs.items()
        }
        contexts = {
            name: Context(rules, built_payoffs(payoffs), is_alone=name == LONE)
            for name, payoffs in (_USUAL_PAYOFFS | given).items()
        }
        return Task(
            tuple(contexts), tuple(contexts.values()), self.score_predictions, self.shuffled_hints
        )

    @property
    def default_strategies(self) -> list[str]:
        return [*PLANNERS[1:]] if self.score_predictions else [*BELIEF_MODELS, *PLANNERS]

    def strategy(self, name: str) -> Strategy:
        if name in BELIEF_MODELS:
            strategy = belief_strategy(name, self.beliefs)
        elif name in PLANNERS:
            level, options = PLANNERS.index(name), self.planners.model_dump()
            with blaming("tiger", "planners", "horizon"):
                for context in self.task.seats:
                    check_feasible(level, context=context, **options)
            strategy = planner(level, **options)
        elif name == "nash":
            strategy = nash()
        else:
            known = [*BELIEF_MODELS, *PLANNERS, "nash"]
            hint = f"Choose from: {listed(known)}." if "." in name else suggestion(name, known)
            raise TomfitError(f'"{name}" is not a strategy for the Tiger Task. {hint}')
        predicts = self.score_predictions and strategy.learner.predict_other is not None
        return with_predictions(strategy) if predicts else strategy
