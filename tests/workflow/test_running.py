"""The real Snakemake DAG, from the command line."""

import base64
import hashlib
import json
import re
from xml.etree import ElementTree

import pandas as pd
import pyarrow.parquet as pq
import pytest
from making import NINE, PENNIES, random_trials
from reports import assert_reads_well
from studies import assert_same_tables, command, in_process, tables_in, write_study

import tomfit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workflow")]

AWKWARD = "<b>$x^$ & [red]'é\"字{y}"
SETTINGS = {
    "game": PENNIES,
    "adequacy": True,
    "recovery": {"players": 6, "studies": 5},
    "data": {"players": ["subject", "opponent"]},
}


def study_trials():
    parts = [
        random_trials(PENNIES, seed, subjects=4).assign(condition=condition)
        for seed, condition in enumerate(["calm", AWKWARD])
    ]
    trials = pd.concat(parts, ignore_index=True)
    groups = trials["subject"].map({"s0": "x", "s1": "x", "s2": "y", "s3": "y"})
    return trials.assign(group=groups, email="someone@example.org")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "it's a {study} $HOME"
    config = write_study(folder, study_trials(), **SETTINGS)
    done = command("run", config, "--out", folder / "out", "--cores", 2)
    return config, folder / "out", done.stdout


def test_the_workflow_gives_what_the_notebook_functions_give(finished):
    tables = tables_in(finished[1])
    arguments = {"trials": study_trials(), "game": PENNIES, "players": ["subject", "opponent"]}
    for name, function in [("evidence", tomfit.fit), ("parameters", tomfit.fit_parameters)]:
        pd.testing.assert_frame_equal(tables[name], function(**arguments), check_dtype=False)
    pd.testing.assert_frame_equal(tables["adequacy"], tomfit.adequacy(**arguments))
    one = "player == 'opponent' and group == 'y' and condition == 'calm'"
    expected = tomfit.bms(tables["evidence"].query(one))
    stored = (
        tables["frequencies"]
        .query(f"{one} and method == 'exact'")
        .set_index("strategy")[expected.table.columns]
    )
    pd.testing.assert_frame_equal(stored, expected.table)
    probabilities = tables["assignments"].query(one)["probability"]
    assert probabilities.tolist() == expected.assignments.stack().tolist()
    assert tables["confusion"].groupby("generator")["count"].sum().to_dict() == dict.fromkeys(
        NINE, 6
    )


def test_the_terminal_shows_progress_results_and_the_report_but_not_snakemakes_log(finished):
    _, out, printed = finished
    assert "13 of 13 jobs done" in printed
    assert "opponents, group y," in printed
    assert_reads_well(printed, (out / "report.html").read_text(), most_words=230)
    assert printed.endswith(f"Report: {out / 'report.html'}\n")
    assert "localrule" not in printed
    assert "localrule" in (out / "work" / "logs" / "snakemake.log").read_text()


def test_users_text_stays_text_in_the_report(finished):
    page = (finished[1] / "report.html").read_text()
    assert "<b>" not in page
    assert "&lt;b&gt;$x^$ &amp;" in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    pictures = re.findall(r"data:image/svg\+xml;base64,([^\"]+)", page)
    drawn = [" ".join(ElementTree.fromstring(base64.b64decode(one)).itertext()) for one in pictures]
    assert "<b>$x^$" in drawn[0]
    assert "true strategy" in drawn[-1]


def test_tables_carry_their_format_and_provenance_and_no_unmapped_column(finished):
    for path in finished[1].glob("*.parquet"):
        stamp = json.loads(pq.read_schema(path).metadata[b"tomfit"])
        assert (stamp["format_version"], stamp["seed"]) == (1, 0)
        assert stamp["config"]["recovery"][0]["players"] == 6
        trials = finished[0].with_name("trials.csv").read_bytes()
        assert stamp["inputs"] == {"trials.csv": hashlib.sha256(trials).hexdigest()}
        assert stamp["versions"]["pandas"] == pd.__version__
    for path in finished[1].rglob("*.parquet"):
        assert "email" not in pq.read_schema(path).names


def test_other_jobs_cores_and_row_order_give_the_same_tables(finished, tmp_path):
    shuffled = study_trials().sample(frac=1, random_state=0)
    config = write_study(tmp_path, shuffled, **SETTINGS, execution={"job_rounds": 2000})
    in_process("run", config, "--out", tmp_path / "batches", "--cores", 5)
    assert len(list(tmp_path.glob("batches/work/recover/*"))) > 2
    assert_same_tables(finished[1], tmp_path / "batches")


def test_a_dry_run_counts_the_jobs_and_writes_nothing(finished, tmp_path):
    printed = in_process("run", finished[0], "--out", tmp_path / "out", "--dry-run")
    assert re.search(r"recover +1\b", printed)
    # Six players each: of the nine from the priors and as fitted, and of the five challengers.
    assert re.search(r"recency +[\d,]+ +30\b", printed)
    assert re.search(r"tom4 +[\d,]+ +138\b.*of CPU time, [\d.]+ MB of disk", printed, re.DOTALL)
    assert not list(tmp_path.iterdir())
