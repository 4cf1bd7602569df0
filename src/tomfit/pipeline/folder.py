"""The layout of an output folder, and safe ways to write in it.

Each job's files lie under work/STAGE/KEY, where the key is a hash of all that they depend on. They
are therefore never stale, only unused. The last job copies the current ones to the top.
"""

from pathlib import Path
from typing import Any

WORK = Path("work")
PLAN = WORK / "plan.json"
LOGS = WORK / "logs"
STORE = WORK / "store"
# A job's last file, which gives the name and size of each other one.
RECEIPT = "done"

GROUP_TABLES = [
    *("frequencies", "families", "assignments", "group_contrasts", "condition_contrasts"),
    *("sensitivity", "near_ties", "absolute_fit"),
]
RECOVERY_TABLES = [
    *("designs", "confusion", "family_confusion", "false_credit", "calibration"),
    *("parameter_recovery", "group_recovery", "recovered_frequencies", "power"),
]
TIGER_TABLES = [
    f"tiger_{name}"
    for name in (
        *("pairs", "measures", "contrasts", "comparison", "diagnostics", "group_parameters"),
        *("subject_parameters", "thresholds", "threshold_contrasts", "choice_curves"),
        *("predictive_check", "warnings", "levels", "level_group_contrasts"),
        "level_condition_contrasts",
    )
]
# Every stage, and the files that it always writes. A job may write others beside them.
PRODUCTS: dict[str, list[str]] = {
    "check_trials": [],
    "fit": [],
    "combine": ["evidence.parquet", "parameters.parquet", "recorded.json"],
    "compare": [f"{name}.parquet" for name in GROUP_TABLES],
    "sample": [],
    "tiger": [f"{name}.parquet" for name in TIGER_TABLES],
    "recover": [],
    "assess": [f"{name}.parquet" for name in RECOVERY_TABLES],
    "collect": [f"{name}.parquet" for name in RECOVERY_TABLES],
    "report": ["report.html"],
    "publish": [],
}
# These write to the store instead, and are done whenever it has what they would write.
STORING_STAGES = ["check_trials", "fit", "recover"]
# All that these write is copied to the top of the folder, but for the unpublished files.
PUBLISHED_STAGES = ["combine", "compare", "tiger", "collect", "report"]
UNPUBLISHED = ["recorded.json"]
RESULTS = [
    name for stage in PUBLISHED_STAGES for name in PRODUCTS[stage] if name not in UNPUBLISHED
]

# What `make_plan` decided, in a form that JSON holds. Under "jobs" it maps each stage to the keys
# of its jobs, and each key to the job's details. "needs" there lists the (stage, key) it reads.
Plan = dict[str, Any]


def job_folder(stage: str, key: str) -> Path:
    return WORK / stage / key


def job_log(stage: str, key: str) -> Path:
    return LOGS / stage / f"{key}.log"


def receipt(stage: str, key: str) -> Path:
    return job_folder(stage, key) / RECEIPT


def products(stage: str, key: str) -> list[str]:
    return [str(job_folder(stage, key) / name) for name in [*PRODUCTS[stage], RECEIPT]]


def needed_files(plan: Plan, stage: str, key: str) -> list[str]:
    return [path for need in plan["jobs"][stage][key]["needs"] for path in products(*need)]


def result_names(plan: Plan) -> list[str]:
    made = {name for stage in PUBLISHED_STAGES if plan["jobs"][stage] for name in PRODUCTS[stage]}
    return [name for name in RESULTS if name in made]
