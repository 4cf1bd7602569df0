"""Make a process end with the one that owns it, even if that is killed outright.

python -m tomfit.workflow.parent_watch MODULE ARGUMENTS    runs a module so
"""

import os
import runpy
import sys
import threading
import time
from contextlib import suppress

import psutil

from tomfit.workflow.variables import OWNER

_POLL_SECONDS = 0.1


def watching_parent(module: str, *arguments: str) -> list[str]:
    # -P: a file in the working folder must not stand in for a library.
    return [sys.executable, "-P", "-m", __name__, module, *arguments]


def as_owner() -> dict[str, str]:
    """Return the variables that make a child end with this process."""
    return {OWNER: str(os.getpid())}


def end_with_owner() -> None:
    if OWNER in os.environ:
        threading.Thread(target=_watch, args=[int(os.environ[OWNER])], daemon=True).start()


def _watch(owner_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        owner = psutil.Process(owner_id)
        while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    end_with_children(os.getpid())


def end_with_children(process_id: int) -> None:
    """Kill a process and all that it started. Jobs write whole files or none, so none is harmed."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process_id)
        if process_id != os.getpid():
            parent.suspend()
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


if __name__ == "__main__":
    end_with_owner()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
