"""Copy the current results to the top of the folder, each with its provenance.

Earlier results stay there until this last job, so a run that fails leaves them whole.
"""

import shutil
from pathlib import Path

from tomfit.pipeline.folder import DONE, RESULTS, replacing
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.tables import copy_with_provenance


def run(job: Job) -> None:
    # Only one set of results may count as published, or a return to older settings would pass
    # for done.
    for marker in job.folder.parent.glob(f"*/{DONE}"):
        marker.unlink()
    for name in set(RESULTS) - {path.name for path in job.inputs}:
        Path(name).unlink(missing_ok=True)
    for path in job.inputs:
        if path.suffix == ".parquet":
            copy_with_provenance(path, Path(path.name), job.plan["provenance"])
        elif path.name in RESULTS:
            with replacing(Path(path.name)) as partial:
                shutil.copyfile(path, partial)
    job.mark_done()
