"""Results whose names are known only when their job runs."""

from pathlib import Path

import pytest
from tomfit.pipeline import manifest
from tomfit.pipeline.stages import publish

from tomfit.analyses.job import Job
from tomfit.errors import TomfitError

PLAN = {"jobs": {"publish": {"b": {"needs": [("report", "a")]}}}}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report_and_publish(files):
    report = Job(PLAN, "report", "a", cores=1)
    for name, text in files.items():
        with report.writing(name) as path:
            path.write_text(text)
    report.write_receipt()
    publish.run(Job(PLAN, "publish", "b", cores=1))


def results():
    paths = [path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "work"]
    return {str(path): path.read_text() for path in paths}


def test_subfolders_are_published_and_only_tomfits_own_files_leave_them():
    report_and_publish({"tables/a.csv": "1", "tables/b.csv": "1", "figures/a.svg": "1"})
    Path("tables/mine.csv").write_text("mine")
    Path("tables/b.csv").write_text("edited")
    report_and_publish({"tables/a.csv": "2"})
    assert results() == {"tables/a.csv": "2", "tables/b.csv": "edited", "tables/mine.csv": "mine"}
    assert not Path("figures").exists()


@pytest.mark.parametrize("mine", ["tables/new.csv", "tables"])
def test_a_users_file_in_the_way_stops_publishing_before_anything_is_replaced(mine):
    report_and_publish({"report.html": "1"})
    Path(mine).parent.mkdir(exist_ok=True)
    Path(mine).write_text("mine")
    with pytest.raises(TomfitError, match=r"tables/new\.csv, which tomfit did not write"):
        report_and_publish({"report.html": "2", "tables/new.csv": "2"})
    assert results() == {"report.html": "1", mine: "mine"}


def test_publishing_that_stops_halfway_still_knows_both_old_and_new_files(monkeypatch):
    def move_only_one(source, target):
        if target.name == "b":
            raise KeyboardInterrupt
        source.replace(target)

    report_and_publish({"a": "1", "b": "1"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(manifest, "_move", move_only_one)
        report_and_publish({"a": "2", "b": "2"})
    assert results() == {"a": "2", "b": "1"}
    assert not manifest.Manifest(Path()).shows(PLAN)
    report_and_publish({"a": "3", "b": "3"})
    assert results() == {"a": "3", "b": "3"}
