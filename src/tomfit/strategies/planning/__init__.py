"""Planning agents for the Tiger Task: the POMDP, and the I-POMDP at levels 1 and 2."""

from tomfit.strategies.planning.learners import PLANNERS, planner
from tomfit.strategies.planning.limits import check_feasible

__all__ = ["PLANNERS", "check_feasible", "planner"]
