"""Only a run's own processes can use its Dask cluster. All of it listens on loopback."""

import os
import socket
import ssl
import stat
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import dask
import psutil
import pytest
from distributed import Client, Security
from distributed.comm.core import CommClosedError, FatalCommClosedError
from gated import Gate, copy_without_simulations, ending_of, write_gated_study

from tomfit.errors import TomfitError
from tomfit.study.dask_tasks import CLUSTER
from tomfit.workflow.cluster.dask_client import tasks_sent_to

pytestmark = pytest.mark.xdist_group("faults")


@pytest.fixture(scope="module")
def cluster(undisturbed, tmp_path_factory):
    """The cluster of a run with `dask: local`, whose worker waits at the gate."""
    folder = tmp_path_factory.mktemp("security")
    config, gate = write_gated_study(folder, execution={"dask": "local"}), Gate(folder)
    copy_without_simulations(undisturbed, folder / "out")
    with gate.started("run", config, "--out", folder / "out", "--cores", 1) as run:
        gate.reached_by(1, run)
        variables, ports = {}, set()
        for process in psutil.Process(run.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                variables |= process.environ()
                links = process.net_connections()
                ports |= {link.laddr for link in links if link.status == psutil.CONN_LISTEN}
        certificate = variables["DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT"]
        key = Path(variables["DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY"])
        yield SimpleNamespace(
            address=variables["TOMFIT_SCHEDULER"], certificate=certificate, key=key, ports=ports
        )
        run.terminate()
        ending_of(run)
    assert not key.parent.exists()


def assert_refused(address, security):
    """The scheduler must hang up. Running out of time would show nothing."""
    with pytest.raises((CommClosedError, FatalCommClosedError)):
        Client(address, security=security, timeout=20, set_as_default=False)


@pytest.mark.slow
def test_a_client_with_the_runs_credentials_is_served(cluster):
    files = {"tls_ca_file": cluster.certificate, "tls_client_cert": cluster.certificate}
    security = Security(**files, tls_client_key=str(cluster.key))
    with Client(cluster.address, security=security, set_as_default=False) as client:
        assert client.run_on_scheduler(os.getpid) != os.getpid()
        (worker,) = client.nthreads()
    assert worker.startswith("tls://")


def test_a_client_without_tls_is_refused(cluster):
    assert_refused(cluster.address.replace("tls://", "tcp://"), Security())


def test_a_client_that_trusts_the_scheduler_but_has_a_key_of_its_own_is_refused(cluster):
    own = Security.temporary()
    security = Security(
        tls_ca_file=cluster.certificate,
        tls_client_cert=own.tls_client_cert,
        tls_client_key=own.tls_client_key,
    )
    assert_refused(cluster.address, security)


def test_a_client_that_speaks_tls_but_shows_no_certificate_is_refused(cluster):
    context = ssl.create_default_context(cafile=cluster.certificate)
    address = "127.0.0.1", int(cluster.address.rpartition(":")[2])
    context.check_hostname = False
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    with (
        context.wrap_socket(socket.create_connection(address, timeout=20)) as link,
        pytest.raises(ssl.SSLError, match="CERTIFICATE_REQUIRED"),
    ):
        link.recv(1)


def test_credentials_may_stand_in_dasks_config_as_text(cluster):
    certificate = Path(cluster.certificate).read_text()
    client = {"cert": certificate, "key": cluster.key.read_text()}
    settings = {"distributed.comm.tls.ca-file": certificate, "distributed.comm.tls.client": client}
    with dask.config.set(settings), tasks_sent_to(cluster.address):
        # Connecting is the test: the worker waits at the gate, and would take no task.
        assert CLUSTER.get() is not None


def test_only_the_owner_can_read_the_credentials(cluster):
    paths = [cluster.key.parent, *cluster.key.parent.glob("*.pem")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


def test_no_port_serves_dasks_web_pages(cluster):
    assert {port.ip for port in cluster.ports} == {"127.0.0.1"}
    answers = []
    for port in cluster.ports:
        try:
            page = f"http://127.0.0.1:{port.port}/health"
            answers.append(build_opener(ProxyHandler({})).open(page, timeout=5).status)
        except HTTPError as error:
            answers.append(error.code)
        except OSError:  # The port speaks TLS.
            continue
    assert set(answers) == {404}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "distributed.comm.tls.ca-file is not set"),
        ({"ca-file": __file__}, "distributed.comm.tls.client.cert is not set"),
        ({"ca-file": "absent.pem"}, "ca-file names absent.pem, which cannot be read"),
        ({"ca-file": __file__, "client.cert": __file__}, "Dask's security settings"),
    ],
)
def test_missing_credentials_for_a_running_scheduler_are_named(settings, words, cluster):
    settings = {f"distributed.comm.tls.{name}": value for name, value in settings.items()}
    with (
        dask.config.set(settings),
        pytest.raises(TomfitError, match=words),
        tasks_sent_to(cluster.address),
    ):
        pass
