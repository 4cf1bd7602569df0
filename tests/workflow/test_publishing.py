"""The results at the top of the folder, beside the user's own files."""

from pathlib import Path
from tempfile import mkdtemp

import pytest
from studies import run_of, write_study

from tomfit.errors import TomfitError
from tomfit.workflow.folder import manifest


@pytest.fixture
def publish(tmp_path, monkeypatch):
    run = run_of(write_study(tmp_path / "study"))
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")

    def place(texts, whole_run=run):
        folder = Path(mkdtemp(dir=tmp_path))
        files = {name: folder / str(number) for number, name in enumerate(texts)}
        for name, text in texts.items():
            files[name].write_text(text)
        manifest.Manifest(Path()).place(files, whole_run)

    return place


def results():
    paths = [path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "work"]
    return {path.as_posix(): path.read_text() for path in paths}


def test_subfolders_are_published_and_only_tomfits_own_files_leave_them(publish):
    publish({"tables/a.csv": "1", "tables/b.csv": "1", "figures/a.svg": "1"})
    Path("tables/mine.csv").write_text("mine")
    Path("tables/b.csv").write_text("edited")
    publish({"tables/a.csv": "2"})
    assert results() == {"tables/a.csv": "2", "tables/b.csv": "edited", "tables/mine.csv": "mine"}
    assert not Path("figures").exists()


@pytest.mark.parametrize("mine", ["tables/new.csv", "tables"])
def test_a_users_file_in_the_way_stops_publishing_before_anything_is_replaced(mine, publish):
    publish({"report.html": "1"})
    Path(mine).parent.mkdir(exist_ok=True)
    Path(mine).write_text("mine")
    with pytest.raises(TomfitError, match=r"tables/new\.csv, which tomfit did not write"):
        publish({"report.html": "2", "tables/new.csv": "2"})
    assert results() == {"report.html": "1", mine: "mine"}


@pytest.mark.parametrize("held", ["tables/replaced.csv", "tables/removed.csv"])
def test_an_open_result_stops_publishing_before_anything_is_replaced(held, monkeypatch, publish):
    def rename_as_on_windows(source, target):
        if source == Path(held):
            raise PermissionError
        return rename(source, target)

    rename = Path.rename
    earlier = {"report.html": "1", "tables/replaced.csv": "1", "tables/removed.csv": "1"}
    later = {"report.html": "2", "tables/replaced.csv": "2"}
    publish(earlier)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", rename_as_on_windows)
        with pytest.raises(TomfitError, match=f"{held} in .* such as Excel"):
            publish(later)
    assert results() == earlier
    publish(later)
    assert results() == later


def test_publishing_that_stops_halfway_still_knows_both_old_and_new_files(monkeypatch, publish):
    def move_only_one(source, target):
        if target.name == "b":
            raise KeyboardInterrupt
        source.replace(target)

    publish({"a": "1", "b": "1"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(manifest, "_move", move_only_one)
        publish({"a": "2", "b": "2"})
    assert results() == {"a": "2", "b": "1"}
    publish({"a": "3", "b": "3"})
    assert results() == {"a": "3", "b": "3"}


def test_one_table_leaves_the_others_and_all_are_still_known(publish):
    publish({"a": "1", "b": "1"})
    publish({"a": "2", "c": "2"}, whole_run=None)
    assert results() == {"a": "2", "b": "1", "c": "2"}
    publish({"a": "3"})
    assert results() == {"a": "3"}
