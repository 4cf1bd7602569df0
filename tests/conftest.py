import os
from pathlib import Path

import pytest
from gated import write_gated_study
from hypothesis import HealthCheck, settings
from studies import in_process

# A run starts several Pythons, which would each otherwise compile tomfit's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)


def pytest_terminal_summary(terminalreporter, config):
    # With several workers, pytest itself does not say that tests were left out.
    if not config.getoption("slow"):
        terminalreporter.write_line("Tests marked slow were left out: add --slow to run them too.")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public human data, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        reason = "the public data is not in ../shared/data; config/examples says where it is from"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    return folder


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The results of the gated study, from a plain run on this machine."""
    config = write_gated_study(tmp_path_factory.mktemp("undisturbed"))
    in_process("run", config, "--out", config.with_name("out"), "--cores", 2)
    return config.with_name("out")
