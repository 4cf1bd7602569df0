"""The I-POMDP by brute force: nested beliefs, every joint outcome, and no shortcut.

It shares only the tables of rules and payoffs with tomfit. A level-0 belief is P(tiger left), and
a higher one is a tuple of ((side, the partner's belief), probability).
"""

from collections import defaultdict
from functools import cache
from itertools import product

from tomfit.tiger.rules import LEFT, LISTEN, OUTCOMES, UNKNOWN

OUTCOME = OUTCOMES.tolist()


class Oracle:
    def __init__(self, context, discount=1.0, noise=0.0):
        self.rules, self.payoffs = context.rules, context.payoffs
        self.discount, self.noise = discount, noise
        for name in ("outcomes", "values", "policy", "futures", "updated"):
            setattr(self, name, cache(getattr(self, name)))

    def first(self, level):
        return tuple(((side, self.first(level - 1)), 0.5) for side in (0, 1)) if level else 0.5

    def outcomes(self, side, mine, theirs):
        """List (probability, next side, my percept, hers): growl, creak, tiger, other's action."""
        rules, found = self.rules, defaultdict(float)
        sides = [side] if mine == theirs == LISTEN else [0, 1]
        for after, growl, other_growl, creak, other_creak in product(
            sides, range(2), range(2), range(3), range(3)
        ):
            source = side if rules.is_experiment else after
            chance = (rules.growl if growl == source else 1 - rules.growl) / len(sides)
            if rules.is_experiment:
                chance *= growl == other_growl
            else:
                chance *= rules.growl if other_growl == source else 1 - rules.growl
            chance *= float(rules.creaks[theirs, creak] * rules.creaks[mine, other_creak])
            my_percept = self.percept(mine, growl, creak, side, theirs)
            her_percept = self.percept(theirs, other_growl, other_creak, side, mine)
            found[after, my_percept, her_percept] += chance
        return [(chance, *rest) for rest, chance in found.items() if chance]

    def percept(self, action, growl, creak, side, other_action):
        if action == LISTEN:
            return growl, creak, UNKNOWN, UNKNOWN
        if self.rules.is_experiment:
            return UNKNOWN, UNKNOWN, side, other_action
        return (UNKNOWN,) * 4

    def values(self, level, belief, steps):
        if level == 0:
            return [self.lone_value(belief, action, steps) for action in range(3)]
        values = []
        for action in range(3):
            value = sum(
                weight * share * self.payoffs.joint[OUTCOME[side][action]][OUTCOME[side][theirs]]
                for (side, other), weight in belief
                for theirs, share in enumerate(self.policy(level - 1, other, steps))
            )
            for joint in self.futures(level, belief, action, steps).values() if steps > 1 else ():
                later = self.values(level, normalised(joint), steps - 1)
                value += self.discount * sum(joint.values()) * max(later)
            values.append(value)
        return values

    def lone_value(self, belief, action, steps):
        alone, right = self.payoffs.alone, self.rules.growl
        value = belief * alone[OUTCOME[0][action]] + (1 - belief) * alone[OUTCOME[1][action]]
        hears_left = belief * right + (1 - belief) * (1 - right)
        for growl, chance in enumerate([hears_left, 1 - hears_left]) if steps > 1 else ():
            later = self.updated(0, belief, action, (growl,), steps)
            value += self.discount * chance * max(self.values(0, later, steps - 1))
        return value

    def policy(self, level, belief, steps):
        values = self.values(level, belief, steps)
        best = [value > max(values) - 1e-9 for value in values]
        # With no noise, level 1 explains what she thought impossible by a vanishingly rare slip.
        noise = self.noise or (1e-30 if level == 0 else 0)
        return [(1 - noise) * is_best / sum(best) + noise / 3 for is_best in best]

    def futures(self, level, belief, action, steps):
        """Return, for each of her percepts, its joint probability with each next state."""
        futures = defaultdict(lambda: defaultdict(float))
        for (side, other), weight in belief:
            for theirs, share in enumerate(self.policy(level - 1, other, steps)):
                for chance, after, mine, hers in self.outcomes(side, action, theirs) * (share > 0):
                    later = self.updated(level - 1, other, theirs, hers, steps)
                    futures[mine][after, later] += weight * share * chance
        return futures

    def updated(self, level, belief, action, percept, steps):
        """Take in a percept. Parts of it that are UNKNOWN are summed over."""
        if level == 0:
            if action != LISTEN or percept[0] == UNKNOWN:
                return belief if action == LISTEN else 0.5
            right = self.rules.growl if percept[0] == LEFT else 1 - self.rules.growl
            return round(right * belief / (right * belief + (1 - right) * (1 - belief)), 14)
        total = defaultdict(float)
        for full, joint in self.futures(level, belief, action, steps).items():
            pairs = zip(percept, full, strict=True)
            if all(noted == part or UNKNOWN in (noted, part) for noted, part in pairs):
                is_creak_news = percept[3] == UNKNOWN != full[3] and percept[1] != UNKNOWN
                factor = float(self.rules.creaks[full[3], percept[1]]) if is_creak_news else 1
                for state, weight in joint.items():
                    total[state] += factor * weight
        return normalised(total)

    def summary(self, level, belief, steps):
        """Return the values, then the beliefs about the tiger, the partner's belief and action."""
        if level == 0:
            return [*self.values(0, belief, steps), belief]
        totals = [0.0] * 5
        for (side, other), weight in belief:
            hers = other if level == 1 else sum(p for (at, _), p in other if at == LEFT)
            parts = [side == LEFT, hers, *self.policy(level - 1, other, steps)]
            totals = [total + weight * part for total, part in zip(totals, parts, strict=True)]
        return [*self.values(level, belief, steps), *totals]


def normalised(joint):
    total = sum(joint.values())
    # Rounding lets equal beliefs be recognised.
    return tuple(sorted((key, float(f"{p / total:.13g}")) for key, p in joint.items() if p))
