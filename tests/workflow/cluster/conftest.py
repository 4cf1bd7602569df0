import os
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from one_node_slurm import running_slurm, why_slurm_cannot_run
from ordinary_user import User, install_for_everyone


@contextmanager
def _open_folder():
    """Munge and the user need a short path that everyone may enter, which pytest's are not."""
    if reason := why_slurm_cannot_run():
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    with TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def installation(undisturbed):
    """It comes after a first run, which fills the kernel cache."""
    with _open_folder() as folder:
        yield folder, install_for_everyone(folder)


@pytest.fixture(scope="session")
def usual_slurm():
    with _open_folder() as folder, running_slurm(folder) as slurm:
        yield slurm


@pytest.fixture
def slurm(request):
    """With accounting and MaxArraySize=0, unless a test's parameter asks for another site."""
    with ExitStack() as stack:
        if settings := getattr(request, "param", None):
            yield stack.enter_context(
                running_slurm(stack.enter_context(_open_folder()), **settings)
            )
            return
        slurm = request.getfixturevalue("usual_slurm")
        yield slurm
        slurm.cancel_all()
        slurm.limit_submitted_jobs(-1)


@pytest.fixture
def user(slurm, installation):
    place, variables = installation
    with _open_folder() as folder:
        yield User(folder, place, variables | slurm.variables)
        slurm.cancel_all()
