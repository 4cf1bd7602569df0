"""Fitting the three planners to the bundled Tiger study, against one hierarchical fit of it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from measuring import cpu_seconds

import tomfit
from tomfit.tiger.game import TigerGame
from tomfit.tiger.hierarchy.fit import run_fit
from tomfit.tiger.hierarchy.settings import Hierarchy
from tomfit.tiger.planners import PLANNERS
from tomfit.tiger.settings import TigerSettings
from tomfit.tiger.steps import steps_table


def sample(table, **sampling):
    tiger, settings = TigerSettings(), Hierarchy(fits={"beliefs": "social"}, **sampling)
    steps = steps_table(TigerGame(tiger).take_trials(table).frame, tiger, ["social"])
    with TemporaryDirectory() as folder:
        run_fit(steps, settings.specs()[0], settings, 0, Path(folder))


def main():
    table = pd.read_parquet(Path(__file__).parents[1] / "config" / "simulated_tiger.parquet")
    few = table[table["round"] <= 10]
    tomfit.fit(few, "tiger", PLANNERS)  # These two load the kernels.
    sample(few, draws=50, warmup=50)
    planners = cpu_seconds(lambda: tomfit.fit(table, "tiger", PLANNERS))[0]
    hierarchy = cpu_seconds(lambda: sample(table))[0]
    print(f"levels 0 to 2: {planners:.1f} s; social_1: {hierarchy:.1f} s")
    print(f"ratio: {planners / hierarchy:.2f}")


if __name__ == "__main__":
    main()
