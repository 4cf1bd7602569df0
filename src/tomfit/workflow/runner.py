"""A Python that runs jobs one after another, in the output folder, until its input ends.

Each line of its input is JSON: a job's log, and the arguments of `run_job`. It answers DONE, or
ends if the job fails.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from tomfit.errors import TomfitError
from tomfit.fingerprints import package_fingerprint
from tomfit.workflow.compile_notice import when_compiling
from tomfit.workflow.failures import explain_os_error
from tomfit.workflow.garbage import lasting_objects
from tomfit.workflow.parent_watch import end_with_owner

DONE, COMPILING = b"done\n", b"compiling\n"
_STDIN, _STDOUT, _STDERR = range(3)


def main() -> None:
    end_with_owner()
    # A user's strategy may print or read, so these two leave the standard streams.
    with (
        os.fdopen(os.dup(_STDIN), "rb") as requests,
        os.fdopen(os.dup(_STDOUT), "wb", buffering=0) as answers,
        when_compiling(lambda: answers.write(COMPILING)),
    ):
        _redirect(os.devnull, "r", _STDIN)
        for request in requests:
            log, job = json.loads(request)
            _redirect(log, "w", _STDOUT, _STDERR)
            _run(job)
            _redirect(os.devnull, "w", _STDOUT, _STDERR)
            answers.write(DONE)


def _run(job: dict[str, Any]) -> None:
    run_job = _imported()
    # Each job must find the code unchanged, since it may import more of it.
    package_fingerprint.cache_clear()
    run_job(**job)


@cache
def _imported() -> Callable[..., None]:
    """Import during the first job, so that a failure reaches its log."""
    with lasting_objects():
        from tomfit.workflow.job import run_job
    return run_job


def _redirect(path: str, mode: str, *descriptors: int) -> None:
    """Redirect as a shell does, so that what compiled libraries print goes there too."""
    sys.stdout.flush()
    sys.stderr.flush()
    with open(path, mode) as file:  # noqa: PTH123
        for descriptor in descriptors:
            os.dup2(file.fileno(), descriptor)


if __name__ == "__main__":
    try:
        main()
    except TomfitError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(explain_os_error(error))
