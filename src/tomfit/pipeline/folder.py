"""The layout of an output folder, and safe ways to write in it.

Each job's files lie under work/STAGE/KEY, where the key is a hash of all that they depend on. They
are therefore never stale, only unused. The last job copies the current ones to the top.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tomfit.errors import TomfitError, listed

FORMAT_VERSION = 1

WORK = Path("work")
PLAN = WORK / "plan.json"
LOCK = WORK / "tomfit.lock"
SNAKEMAKE_LOG = WORK / "logs" / "snakemake.log"
# Through this, `tomfit run` hands Snakemake a finished plan.
PLAN_VARIABLE = "TOMFIT_PLAN"

STORE = WORK / "store"
DONE = "done"

GROUP_TABLES = [
    *("frequencies", "families", "assignments", "group_contrasts", "condition_contrasts"),
    *("sensitivity", "near_ties", "absolute_fit"),
]
RECOVERY_TABLES = [
    *("designs", "confusion", "family_confusion", "false_credit", "calibration"),
    *("parameter_recovery", "group_recovery", "recovered_frequencies", "power"),
]
# The files that each stage writes.
PRODUCTS = {
    "check_trials": ["trials.parquet"],
    "fit": [DONE],
    "combine": ["evidence.parquet", "parameters.parquet", "recorded.json"],
    "compare": [f"{name}.parquet" for name in GROUP_TABLES],
    "recover": [DONE],
    "assess": [f"{name}.parquet" for name in RECOVERY_TABLES],
    "collect": [f"{name}.parquet" for name in RECOVERY_TABLES],
    "report": ["report.html"],
    "publish": [DONE],
}
PUBLISHED_STAGES = ["combine", "compare", "collect", "report"]
RESULTS = [
    name for stage in PUBLISHED_STAGES for name in PRODUCTS[stage] if name != "recorded.json"
]

# What `make_plan` decided, in a form that JSON holds. Under "jobs" it maps each stage to the keys
# of its jobs, and each key to the job's details. "needs" there lists the (stage, key) it reads.
Plan = dict[str, Any]


def job_folder(stage: str, key: str) -> Path:
    return WORK / stage / key


def products(stage: str, key: str) -> list[str]:
    return [str(job_folder(stage, key) / name) for name in PRODUCTS[stage]]


def needed_files(plan: Plan, stage: str, key: str) -> list[str]:
    return [path for need in plan["jobs"][stage][key]["needs"] for path in products(*need)]


def result_names(plan: Plan) -> list[str]:
    made = {name for stage in PUBLISHED_STAGES if plan["jobs"][stage] for name in PRODUCTS[stage]}
    return [name for name in RESULTS if name in made]


def read_plan(path: Path) -> Plan:
    return json.loads(path.read_text())


def check_is_ours(out: Path) -> None:
    """Refuse a folder in which a run would overwrite files that tomfit did not write."""
    if out.exists() and not out.is_dir():
        raise TomfitError(f"{out} is a file.\nGive a folder for the results.")
    if (out / LOCK).exists():
        return
    taken = [name for name in [*RESULTS, str(WORK)] if (out / name).exists()]
    if taken:
        raise TomfitError(
            f"{out} already holds {listed(taken)}, and is not a folder that tomfit is working in.\n"
            "Choose another folder for the results, or move those away."
        )


def claim(out: Path, plan: Plan) -> IO[str]:
    """Lock the folder and store the plan. The lock ends with the file, or with the process."""
    (out / WORK).mkdir(parents=True, exist_ok=True)
    lock = (out / LOCK).open("a")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise TomfitError(
            f"Another run is writing to {out}.\nWait for it to end, or choose another folder."
        ) from None
    with replacing(out / PLAN) as partial:
        partial.write_text(json.dumps(plan))
    return lock


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a name to write to, which becomes `path` once whole. A killed job leaves no stump."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.uname().nodename}-{os.getpid()}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
