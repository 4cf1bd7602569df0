"""How workloads are cut into jobs, and what those ask for."""

from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from making import NINE
from studies import run_of, write_study

from tomfit.store.pieces import Pieces
from tomfit.store.series import Series
from tomfit.store.workloads import Cohort, Fit, Workload
from tomfit.workflow.cutting import AbsentRounds
from tomfit.workflow.sizing import Sizing


def workload_of(sizes, rounds=10):
    cohorts = [
        Cohort(name="a", size=size, rounds=rounds, fits=[Fit(f"{index}", "a", "first", size)])
        for index, size in enumerate(sizes)
    ]
    return Workload(is_simulated=True, cohorts=cohorts, causes={"a": {}})


@given(st.lists(st.integers(1, 500), min_size=1, max_size=5), st.integers(1, 5000))
def test_parts_hold_every_player_once_and_no_more_than_a_job_should(
    tmp_path_factory, sizes, job_rounds
):
    empty = tmp_path_factory.getbasetemp() / "no store"
    parts = AbsentRounds(workload_of(sizes), empty).cut(job_rounds)
    assert [player for part in parts for player in part] == list(range(sum(sizes)))
    most = max(job_rounds / 10, sum(sizes) / 1000) + 1
    assert all(0 < len(part) <= most for part in parts)


def test_only_absent_players_count_as_work(tmp_path):
    Series("0", tmp_path).write(range(900), {"log_evidence": np.zeros(900)})
    parts = AbsentRounds(workload_of([1000]), tmp_path).cut(job_rounds=250)
    lacking = [sum(map(len, Pieces("0", tmp_path).absent(part))) for part in parts]
    assert lacking == [25] * 4
    assert len(AbsentRounds(workload_of([1000]), tmp_path, is_forced=True).cut(250)) == 40


def test_no_design_has_over_a_thousand_jobs_and_larger_jobs_ask_for_more(tmp_path, monkeypatch):
    def jobs_and_request(players):
        recovery = {"players": players // 9, "rounds": 60, "opponent": "nash"}
        run = run_of(write_study(tmp_path, recovery=recovery), submits_jobs=True)
        sizing, (key,) = Sizing(run, tmp_path, cores=1, forced=set()), run.workloads["recover"]
        parts = sizing.parts("recover", key)
        cost = sizing.cost("recover", SimpleNamespace(key=key, part=parts[0]))
        return len(parts), cost.minutes(run.execution, 1, 1), cost.memory(run.execution, 1, 1)

    # The measured cost of the nine, in place of a timing on a machine that may be busy.
    rates = dict.fromkeys(NINE, 1.37e-3 / 100 / 9)
    monkeypatch.setattr("tomfit.workflow.timing.seconds_a_round", lambda *_: rates)
    assert jobs_and_request(90) == (1, 6, 1103)
    # 1,370 s in 8 jobs, three times over, and 5 minutes to start.
    assert jobs_and_request(10**6) == (8, 14, 1700)
    assert jobs_and_request(10**9)[0] == 1000
