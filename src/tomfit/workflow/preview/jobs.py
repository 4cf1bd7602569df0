"""Ask Snakemake what it would run, and leave the output folder as it is."""

import re
from pathlib import Path

from tomfit.files import write_record
from tomfit.store.run import RUN, Run
from tomfit.workflow.failures import RunFailed
from tomfit.workflow.folder.stand_in import stand_in_for
from tomfit.workflow.launching import snakemake_process
from tomfit.workflow.variables import STARTED

_JOB_COUNT = re.compile(r"^(\w+) +(\d+)$", re.MULTILINE)


def jobs_to_run(run: Run, out: Path) -> dict[str, int]:
    """Return how many jobs each rule has to run."""
    with stand_in_for(out, run) as stand_in:
        write_record(stand_in / RUN, run.model_dump(mode="json"))
        options = ["--dry-run", "--cores", "1", "--quiet", "rules"]
        with snakemake_process(stand_in, options, {STARTED: str(stand_in)}) as snakemake:
            output, _ = snakemake.communicate()
    if snakemake.returncode:
        raise RunFailed(f"Snakemake could not work out the jobs.\n{output}")
    counts = {rule: int(count) for rule, count in _JOB_COUNT.findall(output)}
    return {rule: count for rule, count in counts.items() if rule not in ("all", "total")}
