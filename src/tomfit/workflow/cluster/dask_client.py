"""Send a job's tasks to a Dask scheduler."""

import os
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

import dask
from distributed import Client, KilledWorker, Security

from tomfit.errors import TomfitError
from tomfit.study.dask_tasks import CLUSTER


def _check_credentials(address: str) -> None:
    """Dask's own settings name them, for a cluster that tomfit started too."""
    if not address.startswith("tls://") or dask.config.get("distributed.client.security-loader"):
        return
    files = Security().get_tls_config_for_role("client")
    for setting, name in [("ca-file", "ca_file"), ("client.cert", "cert"), ("client.key", "key")]:
        path = files[name]
        if not path and name != "key":  # The key may be in the certificate's file.
            cause = "is not set"
        elif path and "\n" not in path and not os.access(path, os.R_OK):  # Dask takes PEM text.
            cause = f"names {path}, which cannot be read"
        else:
            continue
        raise TomfitError(
            f"The Dask scheduler at {address} needs credentials, but "
            f"distributed.comm.tls.{setting} {cause}.\nGive the file's full path in Dask's config."
        )


@contextmanager
def tasks_sent_to(address: str) -> Iterator[None]:
    try:
        _check_credentials(address)
        client = Client(address, set_as_default=False)
    except (OSError, TypeError) as error:
        raise TomfitError(
            f"The Dask scheduler at {address} cannot be reached: {str(error).splitlines()[0]}\n"
            "Start it, or correct execution.dask in the config or Dask's security settings."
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
