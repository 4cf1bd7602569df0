"""Tell the user why a first run is slow."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

COMPILE_NOTICE = "Compiling for this machine, which can take half a minute. Later runs reuse it."


@contextmanager
def when_compiling(tell: Callable[[], object]) -> Iterator[None]:
    """Call `tell` whenever this process finds a kernel absent from the cache."""

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tell()

    logger, listener = logging.getLogger("tomfit.compiled"), Listener()
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(listener)
    try:
        yield
    finally:
        logger.removeHandler(listener)
        logger.setLevel(level)
