"""The rules' entry point: python -m tomfit.pipeline.stages STAGE KEY CORES."""

import gc
import os
import sys
from contextlib import ExitStack
from importlib import import_module

from tomfit.errors import TomfitError
from tomfit.files import read_record
from tomfit.pipeline.execution.failures import explain_os_error
from tomfit.pipeline.execution.parent_watch import end_with_owner
from tomfit.pipeline.execution.variables import SCHEDULER
from tomfit.pipeline.folder import PLAN


def main(stage: str, key: str, cores: str) -> None:
    end_with_owner()
    plan = read_record(PLAN)
    if not plan or key not in plan["jobs"][stage]:
        raise TomfitError("This job is not one of the folder's last run.")
    # Imports make no garbage, and looking for it takes a fifth of their time.
    gc.disable()
    module = import_module(f"{__package__}.{stage}")
    job = import_module(f"{__package__}.job").Job(plan, stage, key, int(cores))
    gc.freeze()
    gc.enable()
    with ExitStack() as stack:
        if stage in ("fit", "recover"):
            from tomfit.pipeline.model_code import check_is_planned_code

            check_is_planned_code(plan["model_code"], "Run the same command again.")
            if address := os.environ.get(SCHEDULER):
                from tomfit.pipeline.execution.dask_client import tasks_sent_to

                stack.enter_context(tasks_sent_to(address))
        module.run(job)
    job.write_receipt()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except TomfitError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(explain_os_error(error))
