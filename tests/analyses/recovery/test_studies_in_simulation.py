"""Recovery studies, the validation and the planner, through the real workflow."""

import json
import re

import pytest
from making import ROOT
from reports import assert_reads_well
from ruamel.yaml import YAML
from studies import assert_same_tables, command, run_of, tables_in

from tomfit.config.file import load_config

pytestmark = pytest.mark.slow

STRATEGIES = ["nash", "biased", "tom0", "tom1"]


def write_config(folder, **settings):
    (folder / "config.yaml").write_text(json.dumps({"adequacy": False} | settings))
    return folder / "config.yaml"


def stored(out):
    return {path: path.stat().st_mtime_ns for path in out.glob("work/store/*/*")}


def test_more_players_and_another_strategy_cost_only_themselves(tmp_path):
    def run(out, players, strategies, *options):
        recovery = {"players": players, "generators": ["biased", "tom2"], "studies": 3}
        config = write_config(
            tmp_path,
            strategies=strategies,
            recovery=recovery,
            bms={"families": {name: name for name in strategies}},
        )
        return command("run", config, "--out", tmp_path / out, *options).stdout

    run("grown", 20, STRATEGIES[:3])
    before = stored(tmp_path / "grown")
    preview = run("grown", 30, STRATEGIES, "--dry-run")
    assert re.search(r"tom0 +0 +20\b.*tom1 +0 +60\b", preview, re.DOTALL)
    run("grown", 30, STRATEGIES)
    after = stored(tmp_path / "grown")
    assert before.items() <= after.items()
    new = sorted(path.stem for path in after.keys() - before.keys())
    # For both generators: tom1 on everyone, three strategies on the new players; and one posterior.
    assert new == ["0-30"] * 2 + ["20-30"] * 7
    run("fresh", 30, STRATEGIES)
    assert_same_tables(tmp_path / "fresh", tmp_path / "grown")

    tables = tables_in(tmp_path / "fresh")
    confusion = tables["confusion"]
    assert set(confusion["generator"]) == {"biased", "tom2"}
    assert confusion.groupby("generator")["fitted_given_true"].sum().tolist() == pytest.approx(
        [1, 1]
    )
    assert confusion.query("count > 0").groupby("fitted")[
        "true_given_fitted"
    ].sum().tolist() == pytest.approx([1] * 4)
    credited = confusion.query("generator == 'biased' and fitted == 'tom1'")["count"].item()
    assert tables["false_credit"]["credited"].tolist() == [credited, credited]
    # Each strategy is its own family here, and tom2's was not fitted.
    assert tables["designs"]["family_accuracy"].item() == tables["designs"]["accuracy"].item()
    assert tables["group_recovery"]["coverage"].isna().all()
    assert tables["parameter_recovery"][["generator", "parameter"]].to_numpy().tolist() == [
        ["biased", "bias"]
    ]


def test_lists_expand_into_designs_and_a_configured_design_ignores_the_data(tmp_path):
    sweep = {"rounds": [20, 40], "opponent": ["nash", "tom0", "tom1"], "noise": [0, 0.1]}
    alone = run_of(write_config(tmp_path, recovery=sweep))
    data = {"path": str(ROOT / "config" / "simulated_trials.csv")}
    assert len(alone.cases["assess"]) == 12
    with_data = run_of(write_config(tmp_path, recovery=sweep, data=data))
    assert with_data.workloads["recover"] == alone.workloads["recover"]


def test_the_papers_studies_recover_the_confederate_and_the_simple_agents(tmp_path):
    path = ROOT / "config" / "validation.yaml"
    assert len(load_config(path).designs) > 3
    confederate, agents, *_ = YAML(typ="safe").load(path)["recovery"]
    smaller = {"players": 60, "studies": 1, "subjects": 20}
    config = write_config(
        tmp_path, recovery=[confederate | smaller | {"rounds": 24}, agents | smaller]
    )
    assert (
        "depend on the payoffs' scale, here 0 to 1"
        in command("run", config, "--out", tmp_path / "out").stdout
    )
    tables = tables_in(tmp_path / "out")
    assert tables["designs"].groupby("study").size().tolist() == [6, 6]
    found = tables["recovered_frequencies"].merge(tables["designs"]).query("evidence == 'marginal'")
    leaders = found.groupby(["generator", "fitted"])["frequency"].mean().unstack().idxmax(axis=1)
    expected = {"confederate": "other_regarding", "biased 65%": "biased", "bayes_tom0": "tom0"}
    assert leaders[list(expected)].to_dict() == expected
    assert (
        tables["parameter_recovery"].query("parameter == 'reply_rate'")["mean_estimate"].min()
        > 0.98
    )


def test_the_planner_names_the_smallest_design_or_says_that_none_will_do(tmp_path):
    plan = {
        "question": ["theory_of_mind", "groups"],
        "population": {"tom1": 0.9, "nash": 0.1},
        # Two subjects can never show this much: Beta(3, 1) has its 5% point at 0.37.
        "least_share": 0.5,
        "other_population": {"tom1": 0.85, "nash": 0.15},
        "parameters": {"learning_speed": 0.5, "temperature": 0.2},
        "rounds": [2, 80],
        "subjects": [2, 16],
        "players": 80,
        "studies": 40,
        "challengers": True,
    }
    config = write_config(tmp_path, strategies=STRATEGIES, plan=plan, data={"path": "to come.csv"})
    shown = command("plan", config, "--out", tmp_path / "out").stdout
    printed = " ".join(shown.split())
    assert (
        "present, the smallest design that reaches the target is 16 subjects, 80 rounds" in printed
    )
    assert "differ, no design reaches the target" in printed
    assert "opponent 2 rounds" in printed
    page = (tmp_path / "out" / "report.html").read_text()
    assert_reads_well(shown, page, most_words=150)
    assert "Groups that follow a challenger raise false alarms in" in page
    power = tables_in(tmp_path / "out")["power"].set_index(["question", "rounds", "subjects"])
    power = power.sort_index()
    checked = power.loc["theory_of_mind", 80, 16]
    assert checked["checked_challenger_alarm"] == 0
    assert checked["checked_power"] >= 0.8
    assert power.loc["groups", "checked_power"].isna().all()
    assert page.count('alt="Power and false alarms') == 2
