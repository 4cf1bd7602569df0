"""Print what the hierarchical ordered logit's priors expect of a subject, before any data."""

import numpy as np
import pandas as pd

from tomfit.tiger.hierarchy.model import Model, log_probability, logits

SUBJECTS = 200_000


def prior_subjects(changes_width: bool, random: np.random.Generator) -> np.ndarray:
    none = np.zeros(0, dtype=int)
    priors = Model(none, none, none, np.zeros(0), np.zeros((0, 1)), none, changes_width).priors
    mean, deviation, spread = priors.T
    normals = random.normal(size=(3, SUBJECTS, len(priors)))
    return mean + deviation * normals[0] + spread * np.abs(normals[1]) * normals[2]


def main() -> None:
    random = np.random.default_rng(0)
    shifted, widened = prior_subjects(False, random), prior_subjects(True, random)

    def chance(action: int, belief: float) -> np.ndarray:
        return np.exp(log_probability(action, *logits(shifted, belief, np.zeros(1), False)))

    half_widths = np.exp(shifted[:, 2])
    quantities = {
        "slope": np.exp(shifted[:, 0]),
        "centre": shifted[:, 1],
        "half-width": half_widths,
        "P(listen) at 0.5": chance(1, 0.5),
        "P(open right) at 0.7": chance(2, 0.7),
        "P(open right) at 0.97": chance(2, 0.97),
        "P(open left) at 0.7": chance(0, 0.7),
        "shift: factor on the odds": np.exp(shifted[:, 3]),
        "width: factor on the half-width": np.exp(widened[:, 3]),
    }
    print(pd.DataFrame(quantities).quantile([0.05, 0.5, 0.95]).T.round(2))
    print(f"Half-widths over 0.5: {(half_widths > 0.5).mean():.0%}")


if __name__ == "__main__":
    main()
