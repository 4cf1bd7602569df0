"""Tasks on real Dask workers, and the settings that choose where work runs."""

import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster
from gated import (
    Gate,
    assert_same_fits,
    copy_without_simulations,
    ending_of,
    is_alive,
    wait_for,
    write_gated_study,
)
from making import NINE
from studies import assert_same_tables, in_process, write_study
from tomfit.pipeline.plan import make_plan

from tomfit.config.file import load_config
from tomfit.workflow.cluster.resources import slurm_resources

pytestmark = pytest.mark.xdist_group("faults")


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


def test_a_running_schedulers_workers_get_the_users_strategy_and_are_left_running(
    undisturbed, tmp_path
):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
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


def test_no_design_has_over_a_thousand_jobs_and_larger_jobs_ask_for_more(tmp_path, monkeypatch):
    def plan_for(players):
        recovery = {"players": players, "rounds": 60, "opponent": "nash"}
        config = write_study(tmp_path, recovery=recovery, execution={"account": "lab"})
        return make_plan(config, load_config(config), submits_jobs=True)

    def asked(plan):
        wildcards = type("Wildcards", (), {"key": next(iter(plan["jobs"]["recover"]))})
        resources = slurm_resources(plan, "recover")
        assert resources["slurm_account"] == "lab"
        return [resources[name](wildcards, threads=1, attempt=1) for name in ("runtime", "mem_mb")]

    # The measured cost of the nine, in place of a timing on a machine that may be busy.
    rates = dict.fromkeys(NINE, 1.37e-3 / 100 / 9)
    monkeypatch.setattr("tomfit.pipeline.execution.sizing.seconds_a_round", lambda *_: rates)
    few, million, billion = (plan_for(total // 9) for total in (90, 10**6, 10**9))
    assert [len(plan["jobs"]["recover"]) for plan in (few, million, billion)] == [1, 8, 1000]
    # 1,370 s in 8 jobs, three times over, and 5 minutes to start.
    assert (asked(few), asked(million)) == ([6, 1103], [14, 1700])
