"""Send a job's tasks to a Dask scheduler."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from distributed import Client, KilledWorker

from tomfit.errors import TomfitError
from tomfit.study.dask_tasks import CLUSTER


@contextmanager
def tasks_sent_to(address: str) -> Iterator[None]:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, TypeError) as error:
        raise TomfitError(
            f"The Dask scheduler at {address} cannot be reached: {str(error).splitlines()[0]}\n"
            "Start it, or correct execution.dask in the config."
        ) from None

    def compute(fits: list) -> list:
        # The scheduler gives a lost worker's tasks to the others by itself.
        try:
            return client.compute(fits, sync=True)
        except KilledWorker:
            raise TomfitError(
                "One task ended several Dask workers, which may have run out of memory.\n"
                "Give the workers more, and see their logs."
            ) from None
        except (CancelledError, OSError):
            raise TomfitError(f"The Dask scheduler at {address} was lost.") from None

    with client:
        token = CLUSTER.set(compute)
        try:
            yield
        finally:
            CLUSTER.reset(token)
