"""What earlier releases wrote must open, whole, in this one. Never write tests/stored again."""

import json
import shutil

import pyarrow.parquet as pq
import pytest
from making import ROOT

import tomfit
from tomfit.config.analyses import ANALYSES
from tomfit.config.study import load_study

STORED = ROOT / "tests" / "stored"
FOLDERS = sorted(STORED.glob("format_*/*/"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_stored_table_and_config_opens_whole(folder):
    results = tomfit.load(folder / "results")
    expected = json.loads((folder / "contents.json").read_text())
    assert set(expected) <= set(results)
    for name, (rows, columns) in expected.items():
        assert len(results[name]) == rows
        assert set(columns) <= set(results[name])
    assert results.provenance["seed"] == results.config["seed"] == 3
    subjects = load_study(folder / "config.yaml").trials.frame["subject"]
    assert set(results.evidence["subject"]) == set(subjects)


@pytest.mark.parametrize("name", ["pennies_in_full", "tiger_with_figures"])
def test_every_stored_figure_is_drawn_again(name):
    folder = STORED / "format_1" / name / "results"
    figures = tomfit.load(folder).figures
    assert set(figures) == {path.stem for path in folder.glob("figures/*.csv")}
    assert [key for key in figures if not figures[key].axes[0].has_data()] == []


def test_every_table_of_this_release_is_among_the_stored_ones():
    stored = {path.stem for path in STORED.glob("format_*/*/results/*.parquet")}
    assert {name for analysis in ANALYSES for name in analysis.schemas} <= stored


def test_stored_numbers_come_back_as_they_were():
    evidence = tomfit.load(STORED / "format_1" / "pennies" / "results").evidence
    # Twenty tosses of a fair coin.
    assert evidence.query("strategy == 'nash'")["log_evidence"].tolist() == pytest.approx(
        [-13.862943611198906] * 8
    )


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED / "format_1" / "pennies" / "results", tmp_path / "results")


def restamp(path, **changes):
    table = pq.read_table(path)
    stamp = json.loads(table.schema.metadata[b"tomfit"]) | changes
    pq.write_table(table.replace_schema_metadata({"tomfit": json.dumps(stamp)}), path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: restamp(path, format_version=99), "format 99.*\nUpgrade"),
        (lambda path: restamp(path, seed=4), "different runs"),
        (lambda path: path.write_bytes(path.read_bytes()[:100]), "evidence.parquet is damaged"),
        (lambda path: shutil.rmtree(path.parent), "holds no results"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_refused(copy, spoil, cause):
    spoil(copy / "evidence.parquet")
    with pytest.raises(tomfit.TomfitError, match=cause):
        tomfit.load(copy)


def test_an_absent_table_is_named_with_the_nearest(copy):
    with pytest.raises(AttributeError, match='Did you mean "frequencies"'):
        _ = tomfit.load(copy).frequency
