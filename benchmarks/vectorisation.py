"""Whether the hot loops compile to vector arithmetic on this processor."""

import re
from itertools import product

import numba

import tomfit
from tomfit import compiled
from tomfit.inference.evidence.row_kernel import integrate_rows
from tomfit.strategies import (
    bayes_tom_kernel,
    biased_logistic,
    softmax_curve,
    softmax_kernel,
    tom_three_actions,
    tom_two_actions,
)

KERNELS = [
    softmax_kernel._multiply_for_two,
    softmax_kernel._multiply_denominators,
    softmax_kernel._take_logs,
    softmax_curve._multiply_for_two,
    softmax_curve._multiply_for_three,
    softmax_curve._interpolate,
    tom_two_actions._trace,
    tom_three_actions._trace,
    bayes_tom_kernel.track_mean,
    bayes_tom_kernel.track_parameters,
    bayes_tom_kernel.odds_and_gradient,
    bayes_tom_kernel.level_likelihood,
    biased_logistic._add_logs,
    integrate_rows,
]


def main():
    for game, strategy, tolerance in [
        ("matching_pennies", "bayes_tom2", None),
        *product(["matching_pennies", "rock_paper_scissors"], ["tom2"], [None, 0.05]),
    ]:
        trials = tomfit.simulate("tom2", "nash", players=1, game=game)
        tomfit.fit(trials, game, [strategy], tolerance)
    print(f"{'kernel':38}  vectorised loops  doubles at once")
    for kernel in KERNELS:
        # Cached machine code cannot be inspected.
        fresh = numba.njit(kernel.signatures[0], **compiled._OPTIONS)(kernel.py_func)
        code = fresh.inspect_llvm(fresh.signatures[0])
        loops = re.findall(r"^vector\.body.*?br i1", code, re.MULTILINE | re.DOTALL)
        widths = [re.findall(r"f(?:mul|add|sub|div)[a-z ]* <(\d+) x double>", one) for one in loops]
        widest = [max(map(int, found)) for found in widths if found]
        name = f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}"
        print(f"{name:38}  {len(widest):16}  {max(widest, default=1):15}")


if __name__ == "__main__":
    main()
