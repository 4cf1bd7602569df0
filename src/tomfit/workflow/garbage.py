"""Spare Python's garbage collector the libraries, whose objects last as long as the process.

Searching them takes a fifth of the time of importing, and as long again when Python ends.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Never collect what exists at the end of this block. Use it once, as a process starts."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)
