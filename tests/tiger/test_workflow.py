"""The Tiger Task through the real workflow, and what the planners add to it."""

import numpy as np
import pandas as pd
import pytest
import xarray
from reports import assert_reads_well
from studies import in_process, run_of, write_study

import tomfit
from tomfit.inference.group.selector import Selector
from tomfit.tiger.analysis.levels import level_tables

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("tiger")]

SHARP = {"slope": 25, "centre": 0.5}
SETTINGS = {
    "game": "tiger",
    "strategies": ["beta", "social", "pomdp", "ipomdp1"],
    "recovery": {"players": 4, "studies": 0},
    "hierarchy": {
        "fits": {"beliefs": ["beta", "social"]},
        "chains": 2,
        "draws": 100,
        "warmup": 100,
    },
}


def pairs(context, half_width):
    values = SHARP | {"half_width": half_width}
    return tomfit.tiger.simulate(
        "social", rounds=120, pairs=4, context=context, parameters=values, partner_parameters=values
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiger")
    lone = tomfit.tiger.simulate("pomdp", rounds=30, pairs=2, context="alone")
    steps = pd.concat([pairs("cooperative", 0.35), pairs("competitive", 0.15), lone])
    printed = in_process("run", write_study(folder, steps, **SETTINGS), "--out", folder / "out")
    return folder, steps, printed


def test_the_run_finds_the_belief_and_the_thresholds_that_were_simulated(study):
    folder, steps, _ = study
    results = tomfit.load(folder / "out")
    assert results.tiger_comparison.sort_values("looic")["fit"].tolist() == ["social_1", "beta_1"]
    widths = results.tiger_thresholds.query("fit == 'social_1' and quantity == 'half_width'")
    found = widths.set_index("context")["mean"][["cooperative", "competitive"]]
    np.testing.assert_allclose(found, [0.35, 0.15], atol=0.04)
    fitted = tomfit.fit(steps, "tiger", SETTINGS["strategies"])
    assert results.evidence["log_evidence"].tolist() == fitted["log_evidence"].tolist()
    assert results.confusion["count"].sum() == 16
    assert set(results.tiger_levels["group"]) == {"cooperative", "competitive"}


def test_a_fit_with_too_few_draws_is_flagged_and_its_draws_are_saved(study):
    folder, _, printed = study
    assert "social_1 (NOT CONVERGED)" in " ".join(printed.split())
    assert "social_1 (NOT CONVERGED)" in (folder / "out" / "report.html").read_text()
    with xarray.open_datatree(folder / "out" / "draws" / "social_1.nc") as draws:
        assert draws["posterior"]["centre"].shape == (2, 100, 18)


def test_lone_players_are_not_credited_with_theory_of_mind(study):
    folder, _, printed = study
    assert "For lone players these are one and the same: pomdp, ipomdp1" in printed
    page = (folder / "out" / "report.html").read_text()
    (answer,) = (line for line in page.splitlines() if "<strong>Subjects, group alone" in line)
    assert "use theory of mind" not in answer
    assert "They played alone in group alone, where theory of mind cannot show." in page
    assert_reads_well(printed, page, most_words=180)


def test_a_rerun_samples_only_the_fit_that_is_new(study):
    folder, steps, _ = study
    fits = [{"beliefs": ["beta", "social"]}, {"beliefs": "bayes", "models": 2, "forms": "width"}]
    changes = {"hierarchy": SETTINGS["hierarchy"] | {"fits": fits}, "bms": {"prior": 0.5}}
    config = write_study(folder / "again", steps[::-1], **SETTINGS | changes)
    printed = in_process("run", config, "--out", folder / "out", "--dry-run")
    assert ["sample", "1"] in [line.split() for line in printed.splitlines()]
    assert "No evidence would be computed" in printed


def test_the_samplers_absence_is_explained(study, monkeypatch):
    monkeypatch.setattr("tomfit.tiger.hierarchy.settings.find_spec", lambda name: None)
    with pytest.raises(tomfit.TomfitError, match=r"\[tiger\]"):
        run_of(study[0] / "config.yaml")


def test_a_change_of_strategy_within_a_level_is_no_change_of_level():
    def contrast(in_cooperation, in_competition):
        rows = [
            ("subject", f"{group}{number}", group, "all", name, -50.0 * (name != used), 9)
            for group, used in (("cooperative", in_cooperation), ("competitive", in_competition))
            for number in range(9)
            for name in ("beta", "social", "ipomdp1")
        ]
        columns = ["player", "subject", "group", "condition", "strategy", "log_evidence", "rounds"]
        tables = level_tables(pd.DataFrame(rows, columns=columns), Selector(1.0))
        return tables["tiger_level_group_contrasts"]["probability_same"].item()

    # With a flat prior on two levels, n subjects all at one level have probability 1 / (n + 1).
    assert contrast("beta", "social") == pytest.approx((1 / 19) / (1 / 19 + 1 / 100), abs=0.01)
    assert contrast("social", "ipomdp1") < 0.001


@pytest.mark.filterwarnings("ignore:.*time-outs")
@pytest.mark.parametrize("strategy", ["ipomdp1", "ipomdp2"])
def test_scored_predictions_add_their_own_likelihood(strategy):
    values = {"temperature": 3, "prediction_temperature": 0.5}
    fixed, scoring = (
        {name: {"fixed": one} for name, one in values.items()},
        {"score_predictions": True},
    )
    steps = tomfit.tiger.simulate(strategy, rounds=25, pairs=1, priors=fixed, tiger=scoring)
    steps.loc[steps["round"] == 4, "prediction"] = None
    steps["timed_out"] = (steps["round"] % 3 == 0) & (steps["action"] == "listen")
    held = tomfit.predict(steps, strategy, {"temperature": 3}, game="tiger")
    named = held.dropna(subset="prediction")
    odds = named.filter(like="expects_") ** 2
    shares = [odds.at[row, f"expects_{word}"] for row, word in named["prediction"].items()]
    expected = np.log(held["probability"]).sum() + np.log(shares / odds.sum(axis=1)).sum()
    fits = tomfit.fit(steps, "tiger", [strategy], priors=fixed, tiger=scoring)
    assert fits["log_evidence"].sum() == pytest.approx(expected)
    answers = held["probability"].count() + len(named)
    assert fits["chance_log_likelihood"].sum() == pytest.approx(-answers * np.log(3))


def test_both_temperatures_are_recovered_when_predictions_are_scored():
    values, scoring = {"temperature": 4, "prediction_temperature": 2}, {"score_predictions": True}
    steps = tomfit.tiger.simulate(
        "ipomdp1", rounds=400, pairs=1, parameters=values, partner_parameters=values, tiger=scoring
    )
    found = tomfit.fit_parameters(steps, "tiger", ["ipomdp1"], tiger=scoring)
    np.testing.assert_allclose(found["mean"], found["parameter"].map(values), rtol=0.3)


def test_a_horizon_that_is_too_long_is_refused_with_an_estimate():
    steps = tomfit.tiger.simulate("nash", rounds=3, pairs=1)
    with pytest.raises(tomfit.TomfitError, match=r"tiger\.planners\.horizon.*would take about"):
        tomfit.fit(steps, "tiger", tiger={"planners": {"horizon": 12}})
