"""The Tiger Task's own functions: `simulate`, `beliefs` and `solve`.

To fit its strategies, give `game="tiger"` to `tomfit.fit`, `fit_parameters`, `predict` or
`effects`. See docs/tiger.md.
"""

from tomfit.tiger.api.believing import beliefs
from tomfit.tiger.api.simulating import simulate
from tomfit.tiger.api.solving import solve

__all__ = ["beliefs", "simulate", "solve"]
