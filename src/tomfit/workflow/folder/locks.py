"""Locks that the operating system holds, so that they die with their process."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from tomfit.errors import TomfitError

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EINVAL)


@contextmanager
def locked(path: Path, seconds: float = -1) -> Iterator[None]:
    """Hold a lock. Wait for it for ever, or for so many seconds and then raise `Timeout`."""
    # A soft lock would outlive a kill. The file stays, since it marks a folder as tomfit's.
    lock = FileLock(path, timeout=seconds, fallback_to_soft=False, preserve_lock_file=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(lock)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            raise TomfitError(
                f"{path} cannot be locked: {error.strerror}.\n"
                "Choose a folder on a file system that supports locks."
            ) from None
        yield
