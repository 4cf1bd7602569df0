"""The rules `publish` and `publish_table`: copy results to the top, tables with their provenance.

The results are not these rules' outputs, since Snakemake deletes outputs before a job and after a
failure. That would lose earlier results, or a user's file of the same name.
"""

import shutil
from pathlib import Path

from tomfit.analyses.job import Job, name_of
from tomfit.files import files_in, remove_with_empty_folders, replacing, write_record
from tomfit.store.run import Run
from tomfit.tables import copy_with_provenance
from tomfit.workflow.folder.layout import PUBLISHED
from tomfit.workflow.folder.manifest import own_turn


def publish(job: Job) -> None:
    _place(job, job.run)


def publish_table(job: Job) -> None:
    _place(job, None)


def _place(job: Job, whole_run: Run | None) -> None:
    folder = job.output(PUBLISHED).parent
    files = files_in(job.inputs)
    copies = {name_of(file): folder / "copies" / name_of(file) for file in files}
    assert len(copies) == len(files), "Two analyses have a result of the same name."
    # All are written before any takes its place, so a full disk leaves no mixture of two runs.
    for file, copy in zip(files, copies.values(), strict=True):
        if file.suffix == ".parquet":
            copy_with_provenance(file, copy, job.run.provenance)
        else:
            with replacing(copy) as partial:
                shutil.copyfile(file, partial)
    with own_turn(Path()) as manifest:
        digests = manifest.place(copies, whole_run)
    for copy in copies.values():
        remove_with_empty_folders(copy, folder)
    write_record(job.output(PUBLISHED), digests)
