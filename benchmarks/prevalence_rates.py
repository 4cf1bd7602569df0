"""How often the intervals of prevalence and persistence are right, in fresh simulated studies."""

import argparse
import sys

import numpy as np
import pandas as pd
from simulated_people import play

import tomfit
from tomfit.strategies.catalogue import PAPERS_NINE

THREE = np.array(["nash", "tom1", "tom2"])


def prevalence(share, studies, random):
    """Two of the nine are in use, other ones in each study, with parameters from the priors."""
    rows = []
    for _ in range(studies):
        leader, other = random.choice(PAPERS_NINE, 2, replace=False)
        strategies = np.where(random.random(30) < share, leader, other)
        people = pd.DataFrame({"subject": range(30), "strategy": strategies})
        evidence = tomfit.fit(play(people, 60, random))
        for prior in ("learned", 1):
            found = tomfit.bms(evidence, prior).table.loc[leader]
            rows.append((prior, found.lower <= share <= found.upper, found.frequency - share))
    table = pd.DataFrame(rows, columns=["prior", "covered", "bias"])
    for prior, found in table.groupby("prior", sort=False).mean().iterrows():
        print(f"share {share}, count {prior}: covered {found.covered:.1%}, bias {found.bias:+.2f}")


def persistence(true, temperature, studies, random):
    rows = []
    for _ in range(studies):
        first = random.choice(THREE, 45)
        second = np.where(random.random(45) < true, first, random.choice(THREE, 45))
        people = pd.DataFrame(
            {
                "subject": np.tile(range(45), 2),
                "condition": np.repeat(["a", "b"], 45),
                "strategy": [*first, *second],
                "temperature": temperature,
            }
        )
        # The variational method is only for the other tables, which it makes quickly.
        found = tomfit.contrast(tomfit.fit(play(people, 40, random)), method="variational")
        row = found.persistence.iloc[0]
        rows.append((row.persistence, row.lower > 0.2, row.converged))
    mean, above, converged = np.mean(rows, axis=0)
    print(
        f"persistence {true}, temperature {temperature}: mean {mean:.2f}, "
        f"above 0.2 in {above:.1%}, converged {converged:.1%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    studies = parser.parse_args().studies
    sys.stdout.reconfigure(line_buffering=True)
    random = np.random.default_rng(0)
    print(f"{studies} studies of 30 subjects x 60 rounds")
    for share in (0.6, 0.85, 0.9):
        prevalence(share, studies, random)
    print(f"{studies // 2} studies of 45 subjects x 2 conditions x 40 rounds")
    for temperature in (0.2, 0.5, 1.0):
        for true in (0, 0.8):
            persistence(true, temperature, studies // 2, random)


if __name__ == "__main__":
    main()
