"""Copy the current results to the top of the folder, each table with its provenance.

Earlier results stay there until this last job, so a run that fails leaves them whole.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from tomfit.files import replacing
from tomfit.pipeline.folder import UNPUBLISHED
from tomfit.pipeline.manifest import Manifest
from tomfit.pipeline.stages.job import Job
from tomfit.tables import copy_with_provenance


def run(job: Job) -> None:
    # All are written before any takes its place, so a full disk leaves no mixture of two runs.
    copies = {}
    for name, path in job.named_inputs():
        if name in UNPUBLISHED:
            continue
        assert name not in copies, f"two jobs publish {name}"
        copies[name] = job.folder / name
        if path.suffix == ".parquet":
            copy_with_provenance(path, copies[name], job.plan["provenance"])
        else:
            with replacing(copies[name]) as partial:
                shutil.copyfile(path, partial)
    Manifest(Path()).publish(copies, job.plan)
    for folder in {path.parent for path in copies.values()} - {job.folder}:
        with suppress(OSError):
            folder.rmdir()
