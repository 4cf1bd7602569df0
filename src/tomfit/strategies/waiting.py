"""Say whose code is being waited for, when it takes far too long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

PATIENCE_SECONDS = 5.0


@contextmanager
def waiting_for(what: str) -> Iterator[None]:
    """The code is left to run, since a slow strategy may still be a sound one."""

    def tell() -> None:
        advice = "It may be in an endless loop: Ctrl-C stops it, and names the line."
        print(f"Still waiting for {what}. {advice}", file=sys.stderr, flush=True)

    timer = Timer(PATIENCE_SECONDS, tell)
    timer.daemon = True
    timer.start()
    try:
        yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"Stopped while waiting for {what}.")
        raise
    finally:
        timer.cancel()
