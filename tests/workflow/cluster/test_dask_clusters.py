"""Tasks on real Dask workers, and the settings that choose where work runs."""

import json
import os
import signal
import socket
import sys

import pytest
from distributed import Client, LocalCluster, Security
from gated import (
    Gate,
    assert_same_fits,
    copy_without_simulations,
    ending_of,
    is_alive,
    wait_for,
    write_gated_study,
)
from studies import assert_same_tables, in_process, write_study

from tomfit.errors import TomfitError
from tomfit.workflow.cluster.slurm import check_can_submit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("faults")]


def test_a_local_cluster_gives_the_same_tables_though_a_worker_is_killed(undisturbed, tmp_path):
    config, gate = write_gated_study(tmp_path, execution={"dask": "local"}), Gate(tmp_path)
    with gate.started("run", config, "--out", tmp_path / "out", "--cores", 2) as run:
        lost = min(gate.reached_by(1, run))
        os.kill(lost, signal.SIGKILL)
        workers = gate.reached_by(1, run, but=[lost])
        gate.open()
        assert ending_of(run)[0] == 0
    assert_same_tables(undisturbed, tmp_path / "out")
    wait_for(lambda: not any(map(is_alive, workers)))


def name_credentials_in_dasks_config(security, folder, monkeypatch):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    certificate.write_text(security.tls_client_cert)
    key.write_text(security.tls_client_key)
    files = {"ca-file": str(certificate), "client": {"cert": str(certificate), "key": str(key)}}
    (folder / "dask.yaml").write_text(json.dumps({"distributed": {"comm": {"tls": files}}}))
    monkeypatch.setenv("DASK_CONFIG", str(folder / "dask.yaml"))


@pytest.mark.parametrize("protocol", ["tcp", "tls"])
def test_a_running_schedulers_workers_get_the_users_strategy_and_are_left_running(
    protocol, undisturbed, tmp_path, monkeypatch
):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": protocol}
    if protocol == "tls":
        options["security"] = Security.temporary()
        name_credentials_in_dasks_config(options["security"], tmp_path, monkeypatch)
    with (
        LocalCluster(
            n_workers=1, threads_per_worker=2, scheduler_kwargs={"dashboard": False}, **options
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        config = write_gated_study(tmp_path, execution={"dask": cluster.scheduler_address})
        copy_without_simulations(undisturbed, tmp_path / "out")
        in_process("run", config, "--out", tmp_path / "out")
        (executed,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert executed > 0
    assert_same_fits(undisturbed, tmp_path / "out")
    assert_same_tables(undisturbed, tmp_path / "out")


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        config = write_gated_study(tmp_path, execution={"dask": address})
        message = in_process("run", config, "--out", tmp_path / "out", succeeds=False)
    assert f"scheduler at {address} cannot be reached" in message


@pytest.mark.parametrize(
    ("execution", "profile", "words"),
    [
        ({"dask": "local"}, "slurm", "Leave out one of the two"),
        ({"dask": "host:8786"}, "slurm", "execution.dask: Give local, slurm, or"),
        ({"partition": "a; b"}, "slurm", "execution.partition: Give the name as Slurm does"),
        ({}, "slrum", 'there is no profile "slrum"'),
        ({}, "slurm", "sbatch is not on the PATH"),
    ],
)
def test_a_cluster_that_cannot_be_used_is_refused_before_any_file_is_written(
    execution, profile, words, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", str(tmp_path))
    line = "run", write_study(tmp_path, execution=execution), "--out", tmp_path / "out"
    assert words in in_process(*line, "--profile", profile, succeeds=False)
    assert not (tmp_path / "out").exists()


def test_windows_is_told_that_slurm_needs_a_login_node(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(TomfitError, match="Slurm from Windows"):
            check_can_submit(tmp_path)
