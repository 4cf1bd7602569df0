"""Planning agents for the Tiger Task: the POMDP, and the I-POMDP at levels 1 and 2."""

from tomfit.tiger.planners.learners import PLANNERS, planner
from tomfit.tiger.planners.limits import check_feasible

__all__ = ["PLANNERS", "check_feasible", "planner"]
