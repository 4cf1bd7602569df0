"""The CPU time that a simulated player costs her job, and the login node that judges the study."""

import argparse
import json
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import cpu_seconds

from tomfit.analyses.job import Job
from tomfit.analyses.recovery import ANALYSIS, POOL_PLAYERS
from tomfit.config.file import load_config
from tomfit.config.model import Config
from tomfit.workflow.cluster.portable import portable_strategy
from tomfit.workflow.preparing import prepare
from tomfit.workflow.sizing import Sizing


def stage_seconds(each):
    """Run a study's stages in this process, cut into jobs as on a laptop."""
    config = Path("config.yaml")
    # The simulated groups cost the same for any number of players, so they are left out.
    recovery = {"players": each, "rounds": 60, "opponent": "nash", "studies": 0}
    config.write_text(json.dumps({"recovery": recovery, "adequacy": False}))
    run = prepare(config, load_config(config))
    seconds = dict.fromkeys(["recover", "reduce", "assess"], 0.0)

    def measure(name, inputs, outputs, repeats, **wildcards):
        job = Job(
            run, name, wildcards, inputs, outputs, 1, False, Config.from_run, portable_strategy
        )
        seconds[name] += cpu_seconds(partial(ANALYSIS.stages[name], job), repeats)[0]

    (key,), (design,), summaries = run.workloads["recover"], run.cases["assess"], []
    for part in Sizing(run, Path(), cores=1, forced={"recover"}).parts("recover", key):
        outputs = [Path(f"work/recover/{key}_{part}/{name}.json") for name in ("pieces", "summary")]
        measure("recover", [], outputs, 1, key=key, part=part)
        measure("reduce", [], outputs, 3, key=key, part=part)
        summaries.append(outputs[1])
    tables = [Path("work/assess", design, name) for name in run.tables["recovery"]]
    measure("assess", summaries, tables, 10, key=design)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=300_000)
    each = parser.parse_args().players // 9
    further = 9 * (each - POOL_PLAYERS)
    with TemporaryDirectory() as scratch, chdir(scratch):
        # The larger study finds the smaller one's fits in the store.
        small, large = stage_seconds(POOL_PLAYERS), stage_seconds(each)
    print(f"judging {9 * POOL_PLAYERS:9,} players on the login node: {small['assess']:.3f} s")
    print(f"judging {9 * each:9,} players on the login node: {large['assess']:.3f} s")
    print("microseconds for each further player:")
    print(f"  simulating and fitting, in the jobs {large['recover'] / further * 1e6:8.2f}")
    print(f"  reducing, in the jobs               {large['reduce'] / further * 1e6:8.2f}")
    login = large["assess"] - small["assess"]
    print(f"  judging, on the login node          {login / further * 1e6:8.2f}")


if __name__ == "__main__":
    main()
