"""A run's TLS credentials for Dask. Whoever can reach a scheduler without them could run code."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tomfit.errors import TomfitError
from tomfit.workflow.folder.layout import WORK

_SHARED = WORK / "credentials"
_CERTIFICATE, _KEY = "certificate.pem", "key.pem"


@contextmanager
def private_folder(out: Path, for_other_nodes: bool) -> Iterator[Path]:
    """Give a folder that only its owner can open, and remove it afterwards."""
    if not for_other_nodes:
        with TemporaryDirectory(prefix="tomfit-") as name:
            yield Path(name)
        return
    folder = out.resolve() / _SHARED
    shutil.rmtree(folder, ignore_errors=True)  # A killed run leaves its own behind.
    folder.mkdir(mode=0o700)
    try:
        if folder.stat().st_mode & 0o077:
            raise TomfitError(
                f"{folder}: this file system cannot keep Dask's credentials from other users.\n"
                "Choose another folder for the results, or use --profile in place of Dask."
            )
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_credentials(folder: Path) -> None:
    from distributed import Security

    made = Security.temporary().get_tls_config_for_role("client")
    for name, text in [(_CERTIFICATE, made["cert"]), (_KEY, made["key"])]:
        (folder / name).touch(mode=0o600, exist_ok=False)
        (folder / name).write_text(text, encoding="ascii")


def security_variables(folder: Path) -> dict[str, str]:
    """Return Dask's settings for these credentials, as variables, which outrank its files."""
    certificate, key = str(folder / _CERTIFICATE), str(folder / _KEY)
    settings = {
        "COMM__REQUIRE_ENCRYPTION": "True",
        "COMM__TLS__CA_FILE": certificate,
        "CLIENT__SECURITY_LOADER": "None",
        # Dask's web pages ask for no credentials.
        "SCHEDULER__HTTP__ROUTES": "[]",
        "WORKER__HTTP__ROUTES": "[]",
    }
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings |= {f"COMM__TLS__{role}__CERT": certificate, f"COMM__TLS__{role}__KEY": key}
    variables = {f"DASK_DISTRIBUTED__{name}": value for name, value in settings.items()}
    # Dask imports from its scratch folder, which by default has one name for all users.
    return variables | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
