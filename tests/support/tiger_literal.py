"""A literal Tiger Task and ordered logit, which share no code with tomfit."""

import math
import random

import pandas as pd


def logistic(x):
    return (1 + math.tanh(x / 2)) / 2


def probabilities(belief, slope, centre, half_width, shift=0.0):
    """The textbook ordered logit: differences of the cumulative probabilities at two cut-points."""
    predictor = slope * belief + shift
    first = logistic(slope * (centre - half_width) - predictor)
    second = logistic(slope * (centre + half_width) - predictor)
    return [first, second - first, 1 - second]


def _fresh(outcome):
    return {"lefts": 0, "hints": 0, "bayes": 0.5, "social": 0.5, "beta": 0.5, "outcome": outcome}


def _listen(mind, growled_left, creaked):
    mind["hints"] += 1
    mind["lefts"] += growled_left
    mind["beta"] = (mind["lefts"] + 1) / (mind["hints"] + 2)
    like = 0.7 if growled_left else 0.3
    for name in ("bayes", "social"):
        mind[name] = like * mind[name] / (like * mind[name] + (1 - like) * (1 - mind[name]))
    if creaked is not None:
        like = 0.8 if creaked else 0.2
        reset = like * 0.15 / (like * 0.15 + (1 - like) * 0.85)
        mind["social"] = reset / 2 + (1 - reset) * mind["social"]


def play(
    context, pairs, rounds, *, belief="social", half_width=0.35, spread=0.03, players=2,
    widening=0.0, seed=0,
):  # fmt: skip
    """Return steps. Each hint taken multiplies the half-width by exp(widening)."""
    dice, rows = random.Random(f"{seed} {context}"), []
    for pair in range(pairs):
        widths = [dice.gauss(half_width, spread) for _ in range(players)]
        minds, tiger_left = [_fresh(0) for _ in widths], dice.random() < 0.5
        for number in range(1, rounds + 1):
            chances = [
                probabilities(mind[belief], 20, 0.5, width * math.exp(widening * mind["hints"]))
                for mind, width in zip(minds, widths, strict=True)
            ]
            actions = [dice.choices(range(3), one)[0] for one in chances]
            growled_left = tiger_left == (dice.random() < 0.7)
            for me, mind in enumerate(minds):
                other = actions[1 - me] if players == 2 else -1
                rows.append(
                    {
                        "subject": f"{context} {pair:02}{'ab'[me]}",
                        "pair": f"{context} {pair:02}{'a' if players == 1 else ''}",
                        "context": context,
                        "block": "1",
                        "round": number,
                        "action": actions[me],
                        "is_choice": True,
                        "partner_timed_out": False,
                        "partner_action": other,
                        "prediction": dice.choices(range(3), chances[me])[0] if other >= 0 else -1,
                        "hints": mind["hints"],
                        "outcome": mind["outcome"],
                    }
                    | {f"belief_{name}": mind[name] for name in ("beta", "bayes", "social")}
                )
                if actions[me] == 1:
                    creaked = (other != 1) == (dice.random() < 0.8) if other >= 0 else None
                    _listen(mind, growled_left, creaked)
                else:
                    minds[me] = _fresh(1 if (actions[me] == 2) == tiger_left else -1)
            if any(action != 1 for action in actions):
                tiger_left = dice.random() < 0.5
    return study(pd.DataFrame(rows))


def study(*parts):
    return pd.concat(parts).sort_values(["subject", "block", "round"], ignore_index=True)
