"""Model selection against groupBMC, against fitting many subjects, and a sweep's cost."""

import json
from functools import partial
from pathlib import Path

import numba
import numpy as np
from groupBMC.groupBMC import GroupBMC
from measuring import cpu_seconds, mixed_players

import tomfit
from tomfit.inference.group.particles import run_island, sweep

REFERENCE = Path(__file__).parents[1] / "tests" / "reference" / "group_inference.json"
SUBJECTS, ROUNDS = 10_000, 60


def main():
    against_groupbmc()
    against_fitting()
    growth_of_particles()


def weak_case():
    case = json.loads(REFERENCE.read_text())["cases"]["k9_n200_weak"]
    return np.array(case["log_evidence"]), case["variational_prior1"]["alpha"]


def against_groupbmc():
    matrix, alpha = weak_case()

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


def against_fitting():
    """`bms` compares the nine strategies, and then their families."""
    populations = {
        "mixed players": mixed_players(SUBJECTS, ROUNDS, seed=0),
        "coin-flippers": tomfit.simulate("nash", "nash", ROUNDS, SUBJECTS),
    }
    for name, trials in populations.items():
        tomfit.fit(trials.head(50 * ROUNDS))
        fitting, evidence = cpu_seconds(partial(tomfit.fit, trials))
        print(f"{SUBJECTS:,} {name}: fitting the nine takes {fitting:.2f} s")
        for prior in (1.0, "1/K", "learned"):
            exact, result = cpu_seconds(partial(tomfit.bms, evidence, prior), repeats=2)
            assert result.all_converged
            print(f"  exact, prior {prior:<8} {exact:6.3f} s  {exact / fitting:5.2f} of that")


def growth_of_particles():
    matrix, _ = weak_case()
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
