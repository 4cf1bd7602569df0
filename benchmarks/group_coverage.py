"""How often the 90% intervals hold the true frequency, in simulated studies of matching pennies."""

import argparse

import numpy as np

import tomfit
from tomfit.inference.group.selector import METHODS, Selector
from tomfit.strategies.catalogue import PAPERS_NINE

SUBJECTS = 30


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=60)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    frequencies = random.dirichlet(np.ones(9), options.studies)
    truth = np.array([random.choice(9, SUBJECTS, p=study) for study in frequencies])
    evidence = np.empty((*truth.shape, 9))
    for index, strategy in enumerate(PAPERS_NINE):
        trials = tomfit.simulate(strategy, "nash", options.rounds, (truth == index).sum())
        evidence[truth == index] = tomfit.fit(trials)["log_evidence"].to_numpy().reshape(-1, 9)
    print(f"{options.studies} studies of {SUBJECTS} subjects, {options.rounds} rounds")
    for method in METHODS:
        fits = [Selector(method=method, seed=seed)(study) for seed, study in enumerate(evidence)]
        lower, upper = np.array([(fit.lower, fit.upper) for fit in fits]).swapaxes(0, 1)
        print(f"{method:12} {((lower <= frequencies) & (frequencies <= upper)).mean():.1%}")


if __name__ == "__main__":
    main()
