"""A million simulated players through the workflow: overhead, memory and calibration."""

import argparse
import json
import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from measuring import cpu_seconds, run_measured

import tomfit
from tomfit.strategies.catalogue import PAPERS_NINE

ROUNDS = 60
SAMPLE = 1000


def warm_up():
    """Compile the kernels."""
    tomfit.fit_parameters(tomfit.simulate("tom2", "nash", players=2))
    tomfit.bms([[-1.5, -2], [-2, -1.5]])


def bare_seconds_a_player():
    def work():
        for strategy in PAPERS_NINE:
            tomfit.fit(tomfit.simulate(strategy, "nash", ROUNDS, SAMPLE))

    return cpu_seconds(work)[0] / (9 * SAMPLE)


def run(folder, players, cores):
    config, out = folder / "config.yaml", folder / f"{players} on {cores}"
    recovery = {"players": math.ceil(players / 9), "rounds": ROUNDS, "opponent": "nash"}
    config.write_text(json.dumps({"recovery": recovery, "adequacy": False}))
    cost = run_measured(
        [sys.executable, "-m", "tomfit", "run", config, "--out", out, f"--cores={cores}"]
    )
    print(
        f"{players:9,} players, {cores} cores: {cost.wall:.0f} s, {cost.peak_mib:.0f} MiB",
        flush=True,
    )
    return cost, out


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000)
    players = parser.parse_args().players
    warm_up()
    with TemporaryDirectory() as scratch:
        before = bare_seconds_a_player()
        whole, out = run(Path(scratch), players, cores=2)
        bare = (before + bare_seconds_a_player()) / 2
        tenth, _ = run(Path(scratch), players // 10, cores=2)
        print(f"bare simulation and fit: {bare * 1e3:.2f} ms a player")
        print(f"wall time over half the bare CPU time: {whole.wall / (bare * players / 2):.2f}")
        print(f"peak memory over that of a tenth: {whole.peak_mib / tenth.peak_mib:.2f}")
        print(f"disk: {sum(path.stat().st_size for path in out.rglob('*')) / 1e6:.0f} MB")
        show_results(out)


def show_results(out):
    def read(name):
        return pd.read_parquet(out / f"{name}.parquet").drop(columns="design")

    matrix = read("confusion").pivot(
        index="generator", columns="fitted", values="fitted_given_true"
    )
    print((100 * matrix.loc[[*PAPERS_NINE], [*PAPERS_NINE]]).round(1).to_string())
    print(
        read("designs")[
            ["players", "accuracy", "stated_probability", "family_accuracy"]
        ].to_string()
    )
    for name in ("calibration", "false_credit", "parameter_recovery", "group_recovery"):
        print(read(name).round(4).to_string())


if __name__ == "__main__":
    main()
