"""The planners' cost by horizon and level, level 0 beside pomdp-py, and a study's replay."""

from functools import partial

import numpy as np
import pomdp_py
from measuring import cpu_seconds
from planning_histories import CONTEXTS, belief_players, replay
from pomdp_py.algorithms.value_function import value
from pomdp_py.problems.tiger.tiger_problem import TigerProblem

from tomfit.errors import TomfitError
from tomfit.tiger.api.solving import solve
from tomfit.tiger.planners import PLANNERS, planner
from tomfit.tiger.rules import RULES


def row(label, costs):
    print(f"{label:22}" + "".join(f"{cost:>10}" for cost in costs), flush=True)


def cost_or_refusal(work, scale):
    try:
        cost = cpu_seconds(work)[0]
        return f"{scale * (cost if cost > 0.5 else cpu_seconds(work, 3)[0]):.4g}"
    except TomfitError:
        return "refused"


def solving():
    horizons = range(2, 9)
    row("solve, ms; horizon", horizons)
    for rules in RULES:
        for level in range(3):
            works = [partial(solve, level, steps, rules, "competitive_2022") for steps in horizons]
            row(f"{rules}, level {level}", [cost_or_refusal(work, 1e3) for work in works])


def with_pomdp_py(horizon):
    agent = TigerProblem.create().agent
    moves, hints = agent.transition_model, agent.observation_model
    sets = (
        moves.get_all_states(),
        agent.policy_model.get_all_actions(),
        hints.get_all_observations(),
    )
    models = (*map(list, sets), moves, hints, agent.reward_model, 0.95)
    return value(pomdp_py.Histogram(dict.fromkeys(sets[0], 0.5)), *models, horizon=horizon)


def beside_pomdp_py():
    print("\nLevel 0 beside pomdp-py's exact value function, textbook rules, discount 0.95")
    for horizon in (2, 3, 4, 5, 6, 7):
        theirs, expected = cpu_seconds(partial(with_pomdp_py, horizon), 3 if horizon < 6 else 1)
        ours, solution = cpu_seconds(partial(solve, 0, horizon, discount=0.95), 20)
        print(
            f"horizon {horizon}: {theirs * 1e3:8.2f} ms against {ours * 1e3:.2f} ms, a ratio of "
            f"{theirs / ours:7.1f}; values differ by {abs(expected - solution.value):.0e}"
        )
    for horizon in (100, 10_000, None):
        ours = cpu_seconds(partial(solve, 0, horizon, discount=0.95), 3)[0]
        print(f"horizon {horizon}: tomfit alone, {ours * 1e3:.1f} ms")


def stepping():
    horizons = range(1, 7)
    print()
    row("a step, µs; horizon", horizons)
    for rules in RULES:
        context, codes = belief_players(rules, "competitive", pairs=2, rounds=50, blocks=1)
        for level in (1, 2):
            works = [partial(replay, planner(level, steps), context, codes) for steps in horizons]
            row(f"{rules}, level {level}", [cost_or_refusal(w, 1e6 / codes.size) for w in works])


def study():
    print("\nReplaying 58 subjects x 300 steps at horizon 3")
    for rules in RULES:
        groups = [
            belief_players(rules, name, pairs, rounds=100, blocks=3)
            for name, pairs in zip(CONTEXTS, (15, 14), strict=True)
        ]
        costs = [
            np.sum([cpu_seconds(partial(replay, planner(level), *group))[0] for group in groups])
            for level in range(3)
        ]
        parts = (f"{name} {cost:.2f} s" for name, cost in zip(PLANNERS, costs, strict=True))
        print(f"{rules}: {', '.join(parts)}")


def main():
    for level in range(3):
        solve(level, 2)
        replay(planner(level), *belief_players("experiment", "cooperative", 1, 3, 1))
    solving()
    beside_pomdp_py()
    stepping()
    study()


if __name__ == "__main__":
    main()
