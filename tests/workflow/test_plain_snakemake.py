"""The Snakefile in a checkout, driven by Snakemake's own command."""

import re
import shutil

import pytest
from gated import write_gated_study
from making import ROOT
from studies import assert_same_tables, in_process, snakemake, stored_fits, tables_in, write_study

import tomfit
from tomfit.workflow.folder.claim import claimed

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("workflow")]


@pytest.fixture
def finished(undisturbed, tmp_path):
    shutil.copytree(undisturbed, tmp_path / "out")
    return {"config": write_gated_study(tmp_path), "out": tmp_path / "out"}


def test_it_runs_the_bundled_example_once_and_recovers_its_players(tmp_path):
    snakemake("--cores", 2, out=tmp_path)
    frequencies = tables_in(tmp_path)["frequencies"]
    leaders = frequencies.loc[frequencies.groupby(["player", "condition"])["frequency"].idxmax()]
    assert leaders["strategy"].tolist() == ["tom0", "tom1", "tom1", "tom2"]
    assert "Nothing to be done" in snakemake("--cores", 2, out=tmp_path)
    assert "Nothing would run" in in_process("run", "--out", tmp_path, "--dry-run")


def test_one_table_comes_without_recovery_or_a_report_and_the_rest_can_follow(
    undisturbed, tmp_path
):
    config, out = write_gated_study(tmp_path), tmp_path / "out"
    printed = snakemake("evidence.parquet", "--cores", 2, config=config, out=out)
    assert {*re.findall(r"^localrule (\S+):", printed, re.MULTILINE)} == {
        "check_trials",
        "fit",
        "combine",
        "publish_table",
        "evidence.parquet",
    }
    assert [path.name for path in out.glob("[!.]*.*")] == ["evidence.parquet"]
    assert list(tomfit.load(out)) == ["evidence"]
    assert_same_tables(out, undisturbed, only_first=True)

    fits = stored_fits(out)
    snakemake("report.html", "--cores", 2, config=config, out=out)
    assert_same_tables(undisturbed, out)
    assert fits.items() <= stored_fits(out).items()


def test_a_table_of_other_settings_is_noticed_and_leaves_with_the_next_run(finished, undisturbed):
    out = finished["out"]
    (published,) = out.glob("work/publish/*")
    (published / "mine.csv").write_text("mine")
    snakemake("rounds.parquet", "--cores", 2, **finished, settings=["report={regressors: best}"])
    with pytest.raises(tomfit.TomfitError, match="different runs"):
        tomfit.load(out)
    assert "rule publish:" in snakemake("--dry-run", **finished)
    with claimed(out):
        assert "Another run" in snakemake("--cores", 2, **finished, succeeds=False)

    # Snakemake's own way to name the folder.
    snakemake("--cores", 2, "--directory", out, config=finished["config"], out="unused")
    assert_same_tables(undisturbed, out)
    assert (published / "mine.csv").read_text() == "mine"
    assert not (out / "unused").exists()


def test_jobs_also_run_without_the_default_profile(finished, undisturbed):
    (finished["out"] / "evidence.parquet").unlink()
    snakemake("--cores", 1, "--workflow-profile", "none", **finished)
    assert_same_tables(undisturbed, finished["out"])


def test_a_dry_run_leaves_no_work_in_snakemakes_own_directory(tmp_path):
    out = tmp_path / "out"
    snakemake("--dry-run", "--directory", out, config=write_study(tmp_path), out="unused")
    assert [path.name for path in out.iterdir()] == [".snakemake"]


def test_the_architecture_page_shows_the_graph_that_snakemake_draws(tmp_path):
    plan = {"question": "leader", "population": {"social": 1}, "opponent": "bayes"}
    data = {"path": str(ROOT / "config" / "simulated_tiger.parquet")}
    children = {"path": str(ROOT / "config" / "simulated_children.csv"), "role": "matcher"}
    edges = set()
    for settings in (
        {"data": data, "game": "tiger", "plan": plan},
        {"data": children, "adequacy": True, "effects": {"by": "age"}, "switching": True},
    ):
        config = write_study(tmp_path, **settings)
        graph = snakemake("--rulegraph", config=config, out=tmp_path / "out")
        rules = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
        edges |= {(rules[tail], rules[head]) for tail, head in re.findall(r"(\d+) -> (\d+)", graph)}
    page = (ROOT / "docs" / "contributing" / "architecture.md").read_text()
    assert {*re.findall(r"(\w+) --> (\w+)", page)} == {edge for edge in edges if edge[1] != "all"}


def test_the_graph_of_jobs_has_each_part(tmp_path):
    config = write_gated_study(tmp_path, execution={"job_rounds": 60})
    graph = snakemake("--dag", config=config, out=tmp_path / "out")
    parts = re.findall(r'label = "recover.*?part: ([\d-]+)', graph)
    assert sorted(parts) == ["0-1", "1-2", "2-3", "3-4"]


def test_it_passes_snakemakes_lint(tmp_path):
    assert "in a good condition" in snakemake("--lint", out=tmp_path)


def test_a_setting_on_the_command_line_overrides_the_config_and_no_other(finished):
    before = tomfit.load(finished["out"]).config
    snakemake("--cores", 2, **finished, settings=["seed=3", "recovery={players: 5}"])
    results = tomfit.load(finished["out"])
    assert results.config == before | {
        "seed": 3,
        "recovery": [before["recovery"][0] | {"players": 5}],
    }
    assert results.designs["players"].tolist() == [5]


@pytest.mark.parametrize(
    ("in_file", "settings", "words"),
    [
        ({}, ["seed=-1"], "--config seed: -1 does not fit"),
        ({}, ["sed=3"], '--config sed: there is no such setting. Did you mean "seed"?'),
        ({"bms": {"prio": 1}}, ["bms={prior: 2}"], "config.yaml, line 6, bms.prio: there is no"),
        ({}, ["report={subjects: 007}"], '"007" is not in the data'),
    ],
)
def test_a_bad_setting_is_refused_with_its_place(in_file, settings, words, tmp_path):
    config, out = write_study(tmp_path, **in_file), tmp_path / "out"
    assert words in snakemake("-c", 1, config=config, out=out, settings=settings, succeeds=False)
    assert not out.exists()


@pytest.mark.parametrize(
    ("rule", "files"), [("fit", {"evidence", "parameters"}), ("recover", {"0-4"})]
)
def test_forcerun_really_fits_again(rule, files, finished, undisturbed):
    before = stored_fits(finished["out"])
    snakemake("--cores", 2, "--forcerun", rule, **finished)
    rewritten = {path for path, _ in stored_fits(finished["out"]).items() - before.items()}
    assert rewritten
    assert rewritten == {path for path in before if path.stem in files}
    assert_same_tables(undisturbed, finished["out"])
