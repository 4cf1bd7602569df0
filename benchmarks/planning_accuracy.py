"""What level 2 loses by pooling her partner's beliefs, against a run with many more pools."""

import numpy as np
from planning_histories import CONTEXTS, belief_players, replay
from scipy.special import log_softmax, logsumexp

from tomfit.tiger.planners import planner
from tomfit.tiger.planners.learners import TEMPERATURE
from tomfit.tiger.planners.level_2 import POOLS
from tomfit.tiger.rules import LISTEN, RULES, unpacked

FINEST = 2048
TEMPERATURES = TEMPERATURE.prior.quantile((np.arange(200) + 0.5) / 200)


def log_evidence(values, actions):
    logs = log_softmax(values[..., None] / TEMPERATURES, axis=1)
    chosen = np.take_along_axis(logs, actions[:, None, :, None], axis=1)
    return logsumexp(chosen.sum(axis=(0, 1)), axis=1) - np.log(len(TEMPERATURES))


def own_choices(values, temperature):
    """Draw what level 2 would do at each of these steps: small errors matter most to her."""
    noise = np.random.default_rng(0).gumbel(size=values.shape)
    return (values / temperature + noise).argmax(axis=1)


def main():
    print("Opening less listening, in points: mean and largest error. Log evidence of a block of")
    print("100 steps, in nats: root-mean-square and largest error, for the choices of Bayesian")
    print("players, and then for those of level 2 herself at temperatures of 3, 1 and 0.3.")
    for rules in RULES:
        for name in CONTEXTS:
            context, codes = belief_players(rules, name, pairs=6, rounds=100, blocks=1)
            finest = replay(planner(2, pools=FINEST), context, codes)
            choices = [unpacked(codes).action, *(own_choices(finest, t) for t in (3, 1, 0.3))]
            for pools in (POOLS, 4 * POOLS):
                values = replay(planner(2, pools=pools), context, codes)
                errors = values - finest
                errors = np.abs(errors[:, ::2] - errors[:, LISTEN, None])
                line = f"{rules:10} {name} {pools:4} pools: {errors.mean():.3f} {errors.max():5.2f}"
                for actions in choices:
                    nats = np.abs(log_evidence(values, actions) - log_evidence(finest, actions))
                    line += f" | {np.sqrt(np.mean(nats**2)):.3f} {nats.max():.3f}"
                print(line, flush=True)


if __name__ == "__main__":
    main()
