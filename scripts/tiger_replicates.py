"""Show that the Tiger Task's analysis can come out either way. Every player is simulated.

    uv run python scripts/tiger_replicates.py [thresholds] [beliefs] [paper]

The seeds and generating values were fixed before the first run. The status is 1 if a target is
missed. `paper` fits the default comparisons to one study, and gives what each fit costs.
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from tiger_study import DIFFERENT, EQUAL, simulated_study
from tomfit.tiger.analysis.results import tiger_tables
from tomfit.tiger.game import TigerGame
from tomfit.tiger.hierarchy.fit import run_fit
from tomfit.tiger.hierarchy.settings import Fits, Hierarchy
from tomfit.tiger.settings import TigerSettings
from tomfit.tiger.steps import steps_table
from tomfit.tiger.strategies.beliefs import BELIEF_MODELS


def simulated_steps(strategy: str, half_widths: tuple[float, float], seed: int) -> pd.DataFrame:
    settings = TigerSettings()
    trials = TigerGame(settings).take_trials(simulated_study(strategy, half_widths, seed))
    return steps_table(trials.frame, settings, BELIEF_MODELS)


def analysed(steps: pd.DataFrame, settings: Hierarchy, seed: int) -> dict[str, pd.DataFrame]:
    seconds = {}
    with TemporaryDirectory() as top:
        for spec in settings.specs():
            start = time.process_time()
            run_fit(steps, spec, settings, seed, Path(top, spec["name"]))
            seconds[spec["name"]] = time.process_time() - start
        tables = tiger_tables(steps, [Path(top, name) for name in seconds])
    tables["tiger_diagnostics"]["cpu_seconds"] = list(seconds.values())
    return tables


def told_apart(half_widths: tuple[float, float], seeds: range) -> int:
    count = 0
    for seed in seeds:
        steps = simulated_steps("social", half_widths, seed)
        tables = analysed(steps, Hierarchy(fits=[Fits(beliefs=["social"])]), seed)
        (row,) = tables["tiger_threshold_contrasts"].query("scale == 'belief'").itertuples()
        (fit,) = tables["tiger_diagnostics"].itertuples()
        count += row.lower > 0 or row.upper < 0
        print(
            f"seed {seed}: {row.difference:+.3f} ({row.lower:+.3f} to {row.upper:+.3f}), "
            f"R-hat {fit.r_hat:.3f}, ESS {min(fit.ess_bulk, fit.ess_tail):.0f}, "
            f"{fit.cpu_seconds:.0f} s of CPU, {fit.problems or 'converged'}",
            flush=True,
        )
    print(f"Half-widths {half_widths} were told apart in {count} of {len(seeds)}.\n")
    return count


def thresholds() -> bool:
    found, false_alarms = told_apart(DIFFERENT, range(1, 11)), told_apart(EQUAL, range(11, 21))
    return found >= 8 and false_alarms <= 2


def show(tables: dict[str, pd.DataFrame]) -> None:
    comparison = "fit looic difference difference_error max_pareto_k high_pareto_k is_preferred"
    diagnostics = "fit r_hat ess_bulk ess_tail divergences converged cpu_seconds"
    table = tables["tiger_comparison"][comparison.split()].merge(
        tables["tiger_diagnostics"][diagnostics.split()]
    )
    print(table.round(3).to_string(index=False), end="\n\n", flush=True)


def beliefs() -> bool:
    settings, are_right = Hierarchy(fits=[Fits(beliefs=["beta", "bayes", "social"])]), []
    for seed, strategy in enumerate(["social", "beta"], start=21):
        tables = analysed(simulated_steps(strategy, DIFFERENT, seed), settings, seed)
        print(f"Players simulated with {strategy}:")
        show(tables)
        are_right.append(tables["tiger_comparison"]["belief"].iloc[0] == strategy)
    return all(are_right)


def paper() -> bool:
    tables = analysed(simulated_steps("social", DIFFERENT, 23), Hierarchy(), 23)
    show(tables)
    return bool(tables["tiger_diagnostics"]["converged"].all())


def main() -> int:
    checks = {check.__name__: check for check in (thresholds, beliefs, paper)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(checks)}; by default, all")
    names = parser.parse_args().checks or list(checks)
    if unknown := set(names) - set(checks):
        parser.error(f"no such check: {', '.join(sorted(unknown))}")
    missed = [name for name in names if not checks[name]()]
    print(f"Missed: {', '.join(missed)}." if missed else "Every target was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
