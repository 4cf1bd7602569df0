"""Make a process end with the one that owns it, even if that is killed outright.

python -m tomfit.workflow.parent_watch MODULE ARGUMENTS    runs a module so, in the output folder
"""

import os
import runpy
import sys
import threading
import time
from contextlib import suppress

import psutil

from tomfit.workflow.folder.layout import HELPERS
from tomfit.workflow.folder.locks import locked
from tomfit.workflow.variables import OWNER

_POLL_SECONDS = 0.1


def watching_parent(module: str, *arguments: str) -> list[str]:
    # -P: a file in the working folder must not stand in for a library.
    return [sys.executable, "-P", "-m", __name__, module, *arguments]


def as_owner() -> dict[str, str]:
    """Return the variables that make a child end with this process."""
    return {OWNER: str(os.getpid())}


def end_with_owner() -> None:
    """End at once if the owner has ended, and otherwise as soon as it does."""
    if OWNER not in os.environ:
        return
    with suppress(psutil.NoSuchProcess):
        owner = psutil.Process(int(os.environ[OWNER]))
        if _is_alive(owner):
            threading.Thread(target=_watch, args=[owner], daemon=True).start()
            return
    sys.exit("The run that started this process has ended.")


def _watch(owner: psutil.Process) -> None:
    while _is_alive(owner):
        time.sleep(_POLL_SECONDS)
    end_with_children(os.getpid())


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def end_with_children(process_id: int) -> None:
    """Kill a process and all that it started. Jobs write whole files or none, so none is harmed."""
    # Windows denies access to a process that is already ending, as all are after Ctrl-C.
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process_id)
        if process_id != os.getpid():
            with suppress(psutil.AccessDenied):
                parent.suspend()
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                process.kill()


def _run_as_helper(module: str) -> None:
    # The lock comes first. Then either the next run finds it held and waits, or the owner has
    # already ended, and this process ends without having touched the folder.
    with locked(HELPERS / f"{module}.lock"):
        end_with_owner()
        runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    del sys.argv[0]
    _run_as_helper(sys.argv[0])
