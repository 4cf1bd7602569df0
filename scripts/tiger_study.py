"""A simulated Tiger Task of the size of Kumar et al., with a mean half-width for each context."""

import numpy as np
import pandas as pd

import tomfit

PAIRS = {"cooperative": 15, "competitive": 14}
BLOCKS, ROUNDS = 3, 100
SLOPE, CENTRE, SPREAD = 20.0, 0.5, 0.04
DIFFERENT, EQUAL = (0.40, 0.33), (0.365, 0.365)


def simulated_study(strategy: str, half_widths: tuple[float, float], seed: int) -> pd.DataFrame:
    random, parts = np.random.default_rng(seed), []
    for (context, pairs), mean in zip(PAIRS.items(), half_widths, strict=True):
        hers, his = (
            {"slope": SLOPE, "centre": CENTRE, "half_width": random.normal(mean, SPREAD, pairs)}
            for _ in range(2)
        )
        parts.append(
            tomfit.tiger.simulate(
                strategy,
                rounds=ROUNDS,
                blocks=BLOCKS,
                pairs=pairs,
                seed=seed,
                context=context,
                parameters=hers,
                partner_parameters=his,
            )
        )
    return pd.concat(parts, ignore_index=True)
