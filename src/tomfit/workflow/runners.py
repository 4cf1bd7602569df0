"""The Pythons in which jobs run. Starting one takes longer than most jobs of a small study.

So a Python that has finished a job is kept for the next. Snakemake alone says which job runs when,
and there are never more runners than it has had jobs at once.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, LifoQueue

from tomfit.workflow.runner import COMPILING, DONE

# Snakemake and Dask fill the cores. The libraries would each start a thread for every one of them.
_THREAD_LIMITS = [
    *(f"{library}_NUM_THREADS" for library in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")),
    "VECLIB_MAXIMUM_THREADS",
]


class Runners:
    def __init__(self, on_compiling: Callable[[], None]) -> None:
        self._on_compiling = on_compiling
        # The one that was used last has imported the most.
        self._idle: LifoQueue[subprocess.Popen[bytes]] = LifoQueue()

    def run(self, log: str, job: Mapping[str, object]) -> int | None:
        """Run a job to its end. One that fails ends its runner, whose exit code is returned."""
        runner = self._take()
        assert runner.stdin is not None
        assert runner.stdout is not None
        with suppress(OSError):  # It has ended, which reading shows too.
            runner.stdin.write(f"{json.dumps([log, job])}\n".encode())
            runner.stdin.flush()
        said_at_start = b""
        for line in runner.stdout:
            if line.endswith(COMPILING):
                self._on_compiling()
            elif line.endswith(DONE):
                self._idle.put(runner)
                return None
            else:
                said_at_start += line
        runner.communicate()
        with suppress(OSError), Path(log).open("ab") as file:
            if not file.tell():  # It ended before it could turn to the log.
                file.write(said_at_start)
        return runner.returncode

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().communicate()

    def _take(self) -> subprocess.Popen[bytes]:
        with suppress(Empty):
            # The system may have killed an idle one, for its memory.
            while (runner := self._idle.get_nowait()).poll() is not None:
                runner.communicate()
            return runner
        return subprocess.Popen(
            # -P keeps files in the output folder from standing in for libraries.
            [sys.executable, "-P", "-m", "tomfit.workflow.runner"],
            env=os.environ | dict.fromkeys(_THREAD_LIMITS, "1"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # On Windows, a stream that began as a console could not be redirected to a log.
            stderr=subprocess.STDOUT,
        )
