"""Whether the hot loops compile to vector arithmetic on this processor."""

import re

import numba

import tomfit
from tomfit import compiled
from tomfit.inference.evidence.row_kernel import normalise_rows
from tomfit.strategies import biased_logistic, softmax_kernel, tom_two_actions

KERNELS = [
    softmax_kernel._multiply_for_two,
    softmax_kernel._multiply_denominators,
    softmax_kernel._take_logs,
    tom_two_actions._trace,
    biased_logistic._add_logs,
    normalise_rows,
]


def main():
    trials = tomfit.simulate("tom2", "nash", players=1)
    tomfit.fit(trials, strategies=["tom2", "q_learning", "bayes_tom0"])
    print("kernel                  vectorised loops  doubles at once")
    for kernel in KERNELS:
        # Cached machine code cannot be inspected.
        fresh = numba.njit(kernel.signatures[0], **compiled._OPTIONS)(kernel.py_func)
        code = fresh.inspect_llvm(fresh.signatures[0])
        loops = re.findall(r"^vector\.body.*?br i1", code, re.MULTILINE | re.DOTALL)
        widths = [re.findall(r"f(?:mul|add|sub|div)[a-z ]* <(\d+) x double>", one) for one in loops]
        widest = [max(map(int, found)) for found in widths if found]
        print(f"{kernel.__name__:22}  {len(widest):16}  {max(widest, default=1):15}")


if __name__ == "__main__":
    main()
