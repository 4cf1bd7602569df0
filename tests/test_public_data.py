"""Published files, unedited, through the workflow."""

import pandas as pd
import pytest
from making import ROOT
from studies import command, snakemake, tables_in

import tomfit
from tomfit.config.file import load_config

# On one worker, so that the students are fitted once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("public_data")]


@pytest.fixture(scope="module")
def out(public_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("students")
    command("run", ROOT / "config" / "examples" / "students.yaml", "--out", folder)
    return folder


def test_every_log_evidence_is_within_a_tenth_of_the_independent_value(out, public_data):
    wide = pd.read_csv(public_data / "students" / "expected_evidence.csv", dtype={"condition": str})
    expected = wide.melt(["player", "subject", "condition"], var_name="strategy")
    both = tables_in(out)["evidence"].merge(expected, how="outer")
    assert len(both) == 276 * 9
    assert ((both["log_evidence"] - both["value"]).abs() < 0.1).all()


def test_the_first_two_bots_come_out_as_tom0_and_tom1(out):
    bots = tables_in(out)["frequencies"].query("player == 'opponent' and method == 'variational'")
    leaders = bots.loc[bots.groupby("condition")["frequency"].idxmax()]
    assert leaders["strategy"].tolist() == ["tom0", "tom1", "nash"]
    assert leaders["frequency"].tolist() == pytest.approx([0.70, 0.73, 0.42], abs=0.01)


def test_players_like_the_students_are_recovered_far_less_often_than_those_from_the_priors(out):
    design = tables_in(out)["designs"].iloc[0]
    assert design[["fitted_accuracy", "accuracy"]].tolist() == pytest.approx([0.40, 0.71], abs=0.03)


def test_it_takes_a_few_dozen_jobs_at_most(out):
    assert 0 < len(list(out.glob("work/logs/**/*.log"))) <= 36


def test_the_bids_computer_of_stage_1_is_in_the_randomising_family(public_data, tmp_path):
    example = ROOT / "config" / "examples" / "bids.yaml"
    quick = ["recovery=false", "adequacy=false"]
    snakemake("--cores", 2, config=example, out=tmp_path, settings=quick)
    tables = tables_in(tmp_path)
    assert tables["evidence"]["subject"].unique().tolist() == [
        "05",
        "06",
        "07",
        "08",
        "09",
        "10",
        "11",
    ]
    computer = tables["families"].query(
        "player == 'opponent' and condition == '1' and method == 'exact'"
    )
    assert computer.loc[computer["frequency"].idxmax(), "family"] == "randomising"


@pytest.mark.parametrize("level", [0, 1])
def test_bayesian_theory_of_mind_gives_the_probabilities_that_the_bots_logged(public_data, level):
    """At level 2 tomsup, which ran the bots, departs from VBA."""
    config = load_config(ROOT / "config" / "examples" / "students_both_families.yaml")
    raw = pd.read_csv(next(public_data.glob("students/CogSci*.csv"))).query(f"tom_level == {level}")
    names = {
        some[0]: key for key, some in config.data.columns.headings().items() if key != "payoff"
    }
    trials = raw.rename(columns=names).assign(
        role=raw["player_role"].map({0: "matcher", 1: "mismatcher"})
    )
    usual = {"log_volatility": -2, "log_temperature": -1, "bias": 0}
    found = tomfit.predict(
        trials, f"bayes_tom{level}", usual, config.game.model_dump(), player="opponent"
    )
    second = raw["tom_state"].str.extract(r".*'p_self': (?:array\(\[)?([\d.e-]+)")[0].astype(float)
    logged = second.where(raw["tom_decision"] == 1, 1 - second)
    assert found["probability"].tolist() == pytest.approx(logged.tolist(), abs=1e-4)
