"""Model selection against groupBMC, and the growth of a sweep's cost with the subjects."""

import json
from functools import partial
from pathlib import Path

import numba
import numpy as np
from groupBMC.groupBMC import GroupBMC
from measuring import cpu_seconds

import tomfit
from tomfit.inference.group.particles import run_island, sweep

REFERENCE = Path(__file__).parents[1] / "tests" / "reference" / "group_inference.json"


def main():
    case = json.loads(REFERENCE.read_text())["cases"]["k9_n200_weak"]
    matrix, alpha = np.array(case["log_evidence"]), case["variational_prior1"]["alpha"]

    def theirs():
        fit = GroupBMC(matrix.T, np.ones(9), max_iter=10**6, tolerance=1e-10)
        fit.get_result()
        return fit.α.ravel()

    tomfit.bms(matrix[:5])
    other, their_alpha = cpu_seconds(theirs, repeats=5)
    variational, result = cpu_seconds(lambda: tomfit.bms(matrix, method="variational"), repeats=5)
    exact, sampled = cpu_seconds(lambda: tomfit.bms(matrix), repeats=3)
    assert sampled.converged
    for found in (their_alpha, result.table["frequency"] * 209):
        np.testing.assert_allclose(found, alpha, rtol=0, atol=1e-2)
    print(f"groupBMC, converged  {other:6.3f} s")
    print(f"variational          {variational:6.3f} s  {variational / other:5.2f} times its time")
    print(f"exact                {exact:6.3f} s  {exact / other:5.2f} times its time")

    print("subjects  a Gibbs sweep, ns a subject  an island of 250 particles, us a subject")
    random = np.random.default_rng(0)
    for subjects in (100, 1000, 10_000):
        rows = matrix[random.integers(len(matrix), size=subjects)]
        evidence, repeats = np.exp(rows - rows.max(axis=1, keepdims=True)), 10**6 // subjects
        gibbs, _ = cpu_seconds(partial(sweeps, evidence, repeats, random), repeats=3)
        island, _ = cpu_seconds(
            partial(run_island, evidence, np.ones(9), False, 250, random), repeats=3
        )
        print(f"{subjects:8}  {gibbs * 1e3:27.1f}  {island / subjects * 1e6:40.0f}")


@numba.njit
def sweeps(evidence, repeats, random):
    frequencies, counts = np.full(9, 1 / 9), np.zeros(9)
    for _ in range(repeats):
        sweep(evidence, frequencies, counts, evidence[:0], random)


if __name__ == "__main__":
    main()
