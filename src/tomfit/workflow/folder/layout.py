"""The layout of an output folder.

A job writes to work/NAME/KEY, where the key is a hash of all that its files depend on. They are
therefore never stale, only unused. The last job copies the current results to the top.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from tomfit.store.layout import STORE

WORK = Path("work")
LOGS = WORK / "logs"
# A lock for each process that a run starts, held for as long as that process lives.
HELPERS = WORK / "helpers"
# What `publish` and `publish_table` leave in their folders: the hash of each file that they placed.
PUBLISHED = "published.json"

# The name of a job's folder or log. Jobs that share a key tell themselves apart by a suffix.
JOB_NAME = re.compile(r"(?P<key>[0-9a-f]{20})(_[\w-]+)?")


def job_folders(out: Path) -> Iterator[tuple[Path, str]]:
    """Yield each job's folder with its key."""
    for parent in set((out / WORK).glob("*/")) - {out / STORE, out / LOGS}:
        for folder in parent.glob("*/"):
            if (name := JOB_NAME.fullmatch(folder.name)) and not folder.is_symlink():
                yield folder, name["key"]
