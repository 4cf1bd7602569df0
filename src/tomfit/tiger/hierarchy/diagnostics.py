"""The checks that a fit must pass to be called converged."""

from typing import Any

import numpy as np
import pandas as pd

from tomfit.tiger.hierarchy.convergence import r_hat
from tomfit.tiger.hierarchy.sampling import Posterior

MOST_R_HAT = 1.01
LEAST_ESS = 400
# Among hundreds of subjects' parameters, some would pass 1.01 by chance.
MOST_SUBJECT_R_HAT = 1.05


def diagnose(group: pd.DataFrame, posterior: Posterior) -> dict[str, Any]:
    """Give the worst figures among the group's parameters, and say which checks they fail."""
    chains, draws = posterior.units.shape[:2]
    # NumPy's extremes keep a NaN, which fails every comparison below.
    worst = np.max(group["r_hat"].to_numpy())
    sizes = np.min(group[["ess_bulk", "ess_tail"]].to_numpy(), axis=0)
    worst_subject = np.max(r_hat(posterior.units.reshape(chains, draws, -1)))
    divergences = int(posterior.statistics["diverging"].sum())
    checks = [
        (worst <= MOST_R_HAT, f"R-hat {worst:.4f} is over {MOST_R_HAT}"),
        (
            sizes.min() >= LEAST_ESS,
            f"effective sample size {np.floor(sizes.min()):.0f} is under {LEAST_ESS}",
        ),
        (
            worst_subject <= MOST_SUBJECT_R_HAT,
            f"a subject's R-hat {worst_subject:.3f} is over {MOST_SUBJECT_R_HAT}",
        ),
        (divergences == 0, f"{divergences} of {chains * draws} draws diverged"),
    ]
    problems = [problem for passed, problem in checks if not passed]
    return {
        "r_hat": worst,
        "ess_bulk": sizes[0],
        "ess_tail": sizes[1],
        "subject_r_hat": worst_subject,
        "chains": chains,
        "draws": draws,
        "divergences": divergences,
        "problems": "; ".join(problems),
        "converged": not problems,
    }
