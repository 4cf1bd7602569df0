"""The belief strategies' evidence against importance sampling.

The reference shares no code with the grid: it takes the cumulative form of the ordered logit, at
Sobol points in the whole prior and in a wide box around the posterior.
"""

import numpy as np
import pandas as pd
from scipy.special import log_expit, logsumexp
from scipy.stats import norm, qmc

import tomfit

MODELS = ["beta", "bayes", "social"]
PAIRS, POINTS = 5, 2**17


def reference(steps, limits):
    """Return the log-evidence. Coordinates are log slope, centre and half-width."""
    low, high = np.array([np.log(2), 0.2, 0]), np.array([np.log(128), 0.8, 0.6])
    lower, upper = limits
    near = np.maximum(lower - (upper - lower), low), np.minimum(upper + (upper - lower), high)
    shares = qmc.Sobol(3, seed=0).random(POINTS)
    points = np.concatenate([a + shares * (b - a) for a, b in ((low, high), near)])
    is_near = ((points >= near[0]) & (points <= near[1])).all(axis=1)
    density = (1 / np.prod(high - low) + is_near / np.prod(near[1] - near[0])) / 2
    slope, centre, width = np.exp(points[:, 0]), points[:, 1], points[:, 2]
    total = norm.logpdf(centre, 0.5, 0.05) - np.log(np.log(64) * 0.6 * density)
    for (belief, action), count in steps.value_counts(["belief", "action"]).items():
        left, not_right = (log_expit(slope * (centre + x - belief)) for x in (-width, width))
        between = {"open_left": (left, -np.inf), "listen": (not_right, left)}
        top, bottom = between.get(action, (0, not_right))
        with np.errstate(divide="ignore"):
            total += count * (top + np.log(-np.expm1(bottom - top)))
    return logsumexp(total) - np.log(len(total))


def main():
    rows = []
    for generator in MODELS:
        steps = tomfit.tiger.simulate(generator, pairs=PAIRS, blocks=3)
        parameters = tomfit.fit_parameters(steps, "tiger", MODELS).set_index(
            ["subject", "strategy"]
        )
        for fit in tomfit.fit(steps, "tiger", MODELS).itertuples():
            hers = tomfit.tiger.beliefs(steps[steps["subject"] == fit.subject], fit.strategy)
            limits = (
                parameters.loc[[(fit.subject, fit.strategy)], ["lower", "upper"]]
                .to_numpy()
                .T.copy()
            )
            limits[:, 0] = np.log(limits[:, 0])
            rows.append(abs(fit.log_evidence - reference(hers, limits)))
    errors = pd.Series(rows)
    print(f"{len(errors)} evidences: {(errors <= 0.05).mean():.0%} within 0.05 nats")
    print(f"median error {errors.median():.4f}, worst {errors.max():.4f}")


if __name__ == "__main__":
    main()
