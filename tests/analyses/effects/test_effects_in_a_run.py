"""Effects through the real workflow: the report's sentences, and what a change refits."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from making import ROOT
from ruamel.yaml import YAML
from studies import in_process, stored_fits, tables_in, write_study

import tomfit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("effects")]

HOSTILE = "<b>$tongue$</b>"


def text_of(out):
    return html.unescape(re.sub(r"<[^>]+>", "", (out / "report.html").read_text()))


@pytest.fixture(scope="module")
def development(tmp_path_factory):
    """The bundled study, and then its folder again with other ages and other questions."""
    folder, found = tmp_path_factory.mktemp("development"), []
    settings = YAML(typ="safe").load(ROOT / "config" / "development.yaml")
    data = settings.pop("data")
    trials = pd.read_csv(ROOT / "config" / data.pop("path"))
    changed = trials.assign(age=(12 - trials["age"]).mask(trials["subject"] == "sim007"))
    changed = changed.rename(columns={"language": HOSTILE})
    questions = [{"by": "age"}, {"by": HOSTILE, "strategy": "tom1"}]
    for table, more in ((trials, {}), (changed, {"effects": questions})):
        config = write_study(folder, table, data, adequacy=True, recovery=False, **settings | more)
        out = folder / "out"
        printed = " ".join(in_process("run", config, "--out", out).split())
        found.append((printed, text_of(out), tables_in(out), stored_fits(out)))
    return trials.assign(role=data["role"]), *found


def test_the_bundled_study_states_its_age_effect_in_a_sentence(development):
    trials, (printed, page, tables, _), _ = development
    age, language = (row for _, row in tables["effects"].iterrows())
    # scripts/simulate_children.py has the truth.
    assert age["lower"] < 0.8 < age["upper"]
    assert language["lower"] < 0 < language["upper"]
    for text in (printed, page):
        assert "use of theory of mind rises with age, adjusted for language" in text
        assert "it shows no clear change with language" in text
    assert f"{age['effect']:.2f} (90% interval {age['lower']:.2f} to {age['upper']:.2f})" in page
    assert "is not clearly higher or lower for language monolingual" in page
    in_notebook = tomfit.effects(trials, ["age", "language"])
    pd.testing.assert_frame_equal(in_notebook, tables["effects"][in_notebook.columns])


def test_the_answer_gives_the_prevalence_and_warns_of_the_means(development):
    _, (_, page, tables, _), _ = development
    learned = tomfit.bms(tables["evidence"], "learned")
    assert tables["prevalence"]["frequency"].tolist() == learned.table["frequency"].tolist()
    of_mind = learned.families.table.loc["theory_of_mind", "frequency"]
    assert f"used by an estimated {learned.table.loc['tom1', 'frequency']:.0%}" in page
    assert f"An estimated {of_mind:.0%}" in page
    assert "Do not take these means to a t-test" in page


def test_other_values_and_terms_refit_nothing(development):
    _, (_, _, before, fits_before), (printed, page, after, fits_after) = development
    assert fits_after == fits_before
    pd.testing.assert_frame_equal(after["evidence"], before["evidence"])
    assert "theory of mind falls with age" in printed
    assert "lacks a value, or made no move: sim007." in page
    assert after["effects"]["outcome"].tolist() == [
        "theory_of_mind",
        "learning_speed",
        "temperature",
    ]
    assert f"for {HOSTILE} monolingual than for bilingual" in page
    assert f"doubtful for {after['effects']['doubtful'].max():.0f} of the 120" in page


def test_a_habit_that_grows_with_age_is_not_taken_for_theory_of_mind(tmp_path):
    """Pairs of older children avoid their own recent moves, and the younger ones flip coins."""
    weights = np.repeat([0, -3.5], 8)
    values = {"learning_speed": 0.4, "own_weight": weights, "reply_weight": 0}
    hers = tomfit.simulate(
        "recency", "recency", 150, 16, parameters=values, opponent_parameters=values
    )
    hers = hers.assign(pair=hers["subject"], age=np.where(hers["own_weight"], 8, 4))
    his = hers.assign(subject=-hers["subject"], role="mismatcher", action=hers["opponent_action"])
    trials = pd.concat([hers, his]).drop(columns="opponent_action")
    settings = {"strategies": ["nash", "tom1"], "recovery": False, "effects": {"by": "age"}}
    config = write_study(tmp_path, trials, adequacy=True, **settings)
    in_process("run", config, "--out", tmp_path / "out")
    tables, page = tables_in(tmp_path / "out"), text_of(tmp_path / "out")
    effect = tables["effects"].iloc[0]
    assert effect["checked_lower"] < 0 < effect["lower"]
    assert "once the challengers are allowed for, the use of theory of mind shows no clear" in page
    # Partners use the same strategy.
    assert tables["prevalence"]["widening"].tolist() == pytest.approx([1.4, 1.4], abs=0.1)
    assert "Allowing for partners" in page


def test_the_planner_finds_the_size_at_which_an_effect_shows(tmp_path):
    plan = {
        "question": ["parameter_effect", "theory_of_mind_effect"],
        "effect": {
            "strategy": "tom1",
            "parameter": "learning_speed",
            "means": [0.6, 0.4],
            "sd": 0.2,
        },
        "population": {"tom1": 0.3, "nash": 0.7},
        "other_population": {"tom1": 0.8, "nash": 0.2},
        "parameters": {"temperature": 0.1},
        "rounds": 150,
        "subjects": [4, 24],
        "players": 300,
        "studies": 60,
    }
    config = write_study(tmp_path, strategies=["nash", "tom1"], plan=plan)
    printed = " ".join(in_process("plan", config, "--out", tmp_path / "out").split())
    for question in ("the parameter", "the use of theory of mind"):
        assert f"{question} differs, the smallest design that reaches the target is 24" in printed
    power = tables_in(tmp_path / "out")["power"].set_index(["question", "subjects"])
    # For clear players it is nearly a one-sided t-test of d = 1, whose power is 0.35 and 0.96.
    assert power.loc["parameter_effect", "power"].tolist() == pytest.approx([0.3, 0.95], abs=0.17)
    assert power["false_alarm"].max() < 0.15
