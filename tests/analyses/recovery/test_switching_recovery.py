"""Recovery with players who switch."""

import json
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from making import ROOT
from ruamel.yaml import YAML
from studies import in_process, run_of, stored_fits, tables_in, write_study

import tomfit
from tomfit.analyses.job import Job
from tomfit.analyses.recovery import ANALYSIS, POOL_PLAYERS, build_world, switching_text
from tomfit.analyses.recovery.detection import Detections
from tomfit.analyses.recovery.simulation.courses import course_columns
from tomfit.config.file import load_config
from tomfit.config.model import Config
from tomfit.play.histories import Histories
from tomfit.play.players import Players
from tomfit.play.switchers import Switchers
from tomfit.store.workloads import SWITCHING_MODEL
from tomfit.workflow.cluster.portable import portable_strategy

ALWAYS, NEVER = ({"strategy": "biased", "parameters": {"bias": bias}} for bias in (1, 0))
REVERSING = {"strategy": [ALWAYS, NEVER], "switch_at": 11, "name": "reversing"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def prepared(strategies=("nash", "biased"), settings=None, **study):
    study = {"rounds": 20, "opponent": "nash", "players": 20, "studies": 0} | study
    return run_of(write_study(Path.cwd(), strategies=strategies, recovery=study, **settings or {}))


def tables_of(run, cuts=()):
    """Run the jobs that these cuts make, in this process."""

    def stage(name, inputs, outputs, **wildcards):
        ANALYSIS.stages[name](
            Job(run, name, wildcards, inputs, outputs, 1, False, Config.from_run, portable_strategy)
        )

    ((key, workload),), summaries = run.workloads["recover"].items(), []
    for first, stop in pairwise([0, *cuts, workload.size]):
        folder = Path(f"work/recover/{key}_{first}-{stop}")
        summaries.append(folder / "summary.json")
        for name in ("recover", "reduce"):
            stage(
                name, [], [folder / "pieces.json", summaries[-1]], key=key, part=f"{first}-{stop}"
            )
    (key,) = run.cases["assess"]
    outputs = [Path("work/assess", key, name) for name in run.tables["recovery"]]
    stage("assess", summaries, outputs, key=key)
    return {path.stem: pd.read_parquet(path) for path in outputs}


def test_the_table_is_what_a_count_by_hand_gives():
    config = Config.model_validate({"recovery": True, "strategies": ["nash", "biased", "tom1"]})
    nash, biased, _ = fitted = config.built_strategies
    stages = [
        Players(nash, {}),
        Players(biased, {"bias": np.array([0.2, 0.8])}),
        Players(config.strategy("tom2"), {}),
    ]
    # The first changes strategy, and the second her bias. The third draws again to no effect, and
    # her rounds end before her switch. The last takes up a strategy that is not fitted.
    stage_of = np.array([[0, 0, 1], [1, 1, 1], [0, 0, 1], [0, 2, 2]])
    spell_of = np.array([[0, 0, 0], [0, 1, 1], [0, 1, 0], [0, 0, 0]])
    moves = np.zeros(11, dtype=int)
    histories = Histories((), np.arange(5), np.array([0, 3, 6, 8, 11]), moves[:4], moves, moves)
    sure, tied, wrong = [0.8, 0.1, 0.1], [0.4, 0.4, 0.2], [0.2, 0.2, 0.6]
    switches = SimpleNamespace(
        probability=np.array([sure, wrong, tied, *[sure] * 3, sure, sure, sure, wrong, wrong]),
        log_bayes_factor=np.array([3.0, 3, 0, 0]),
        verdict=np.array(["changes_strategy", "changes_either", *["no_change_found"] * 2]),
    )
    switchers = Switchers(stages, stage_of, spell_of)
    detections = Detections(1, fitted)
    detections.add(
        0, course_columns(histories, switchers, switches, fitted), np.array([2, 1, 0, 2])
    )
    table = detections.table(["some"]).query("generator == 'some'").set_index("truth")
    assert table.index.tolist() == ["steady", "changes_parameters", "changes_strategy"]
    assert table["taken_for"].tolist() == ["nash", "biased", "tom1"]
    expected = {
        "players": [1, 1, 2],
        "found": [0, 1, 0.5],
        "found_strategy": [0, 0, 0.5],
        "found_parameters": [0, 0, 0],
        "found_either": [0, 1, 0],
        "accuracy": [1, 0, (1 + 0 + 0.5 + 1) / 4],
        "stated_probability": [0.8, 0.8, (0.8 + 0.6 + 0.4 + 0.8) / 4],
        "ordinary_accuracy": [1, 1, 0],
        "never_used": [0, 0, 1],
        "false_credit": [0, 0, 1],
    }
    for column, values in expected.items():
        assert table[column].tolist() == pytest.approx(values), column


def test_switchers_cost_only_themselves_and_leave_the_other_tables_as_they_were():
    steady = prepared(studies=2)
    before, fits = tables_of(steady), stored_fits(Path())
    assert "switching_recovery.parquet" not in steady.result_names
    after = tables_of(prepared(studies=2, switchers=REVERSING))
    assert fits.items() <= stored_fits(Path()).items()
    found = after.pop("switching_recovery").set_index(["generator", "truth"])
    for name, table in after.items():
        pd.testing.assert_frame_equal(table, before[name], check_exact=True)
    # Ten of one move and then ten of the other leave no doubt.
    assert found.loc[("reversing", "changes_parameters"), ["found", "accuracy"]].tolist() == [1, 1]
    assert found.loc[("all", "steady"), "players"] == 40
    assert found.loc[("all", "steady"), "found"] <= 0.1
    assert found.loc[("all", "steady"), "ordinary_accuracy"] == after["designs"]["accuracy"].item()


def test_the_table_counts_every_player_however_they_are_cut(tmp_path, monkeypatch):
    players = POOL_PLAYERS + 30
    study = {"generators": "nash", "switchers": {"switch_rate": 0.3}, "rounds": 4}
    found = []
    for cuts in ([], [700, players + 5, players + POOL_PLAYERS + 10]):
        (tmp_path / str(len(cuts))).mkdir()
        monkeypatch.chdir(tmp_path / str(len(cuts)))
        found.append(tables_of(prepared(players=players, **study), cuts)["switching_recovery"])
    pd.testing.assert_frame_equal(*found, check_exact=True)
    counts = found[0].query("generator.str.startswith('any')").set_index("truth")["players"]
    assert counts.sum() == players
    # Half of all draws keep her strategy, and only those of nash change nothing.
    keeps, steady = (1 - 0.15) ** 3, ((1 - 0.15) ** 3 + (1 - 0.3) ** 3) / 2
    expected = [steady, keeps - steady, 1 - keeps]
    assert (counts / players).tolist() == pytest.approx(expected, abs=0.045)


def test_the_stored_fits_follow_what_they_depend_on():
    def keys(switcher=REVERSING, **changes):
        (workload,) = prepared(switchers=switcher, **changes).workloads["recover"].values()
        return {fit.strategy: fit.key for fit in workload.cohorts[-1].fits}

    def changed(**changes):
        return {name for name, key in keys(**changes).items() if usual.get(name) != key}

    usual = keys()
    assert changed(switcher=REVERSING | {"name": "other"}) == set()
    for change in ({"switch_at": 12}, {"strategy": [NEVER, ALWAYS]}):
        assert changed(switcher=REVERSING | change) == {"nash", "biased", SWITCHING_MODEL}
    assert changed(strategies=["nash", "biased", "tom0"]) == {"tom0", SWITCHING_MODEL}
    assert changed(settings={"switching": {"rates": 0.1}}) == {SWITCHING_MODEL}
    at_rate = [keys({"switch_rate": rate})["nash"] for rate in (0.1, 0.2)]
    assert at_rate[0] != at_rate[1]


def test_at_fitted_parameters_each_stage_copies_a_subject_whom_it_fits():
    study = {"parameters": "fitted", "opponent": "nash"}
    study["switchers"] = {"strategy": ["biased", "self_regarding"], "switch_at": 3}
    strategies = ["biased", "self_regarding"]
    settings = {"data": {"path": "x"}, "strategies": strategies, "recovery": study}
    (design,) = Config.model_validate(settings).designs
    own = {
        "biased": {"weights": [0, 1], "parameters": {"bias": [0.5, 1.0]}},
        "self_regarding": {"weights": [1, 0], "parameters": {"repeat_rate": [0.0, 0.5]}},
    }
    recorded = {"schedules": [[(0, 6)], [(1, 4)]], "own": own}
    histories, _ = build_world(design, design.switchers[0], recorded, 0).simulate(range(40))
    units = {tuple(histories.units(unit, unit + 1).actions.tolist()) for unit in range(40)}
    assert units == {(0, 0, 1, 0, 1, 0), (0, 0, 1, 0)}


@pytest.mark.parametrize("carries_over", [False, True])
def test_a_strategy_that_takes_over_at_a_blocks_start_knows_the_last_move_if_it_carries_over(
    carries_over,
):
    repeating = {"strategy": "self_regarding", "parameters": {"repeat_rate": 1}}
    study = {"rounds": 3, "blocks": 2, "role": "matcher"}
    study["switchers"] = {"strategy": [ALWAYS, repeating], "switch_at": 4}
    settings = {"recovery": study, "learning_carries_over": carries_over}
    (design,) = Config.model_validate(settings).designs
    histories, _ = build_world(design, design.switchers[0], {}, 0).simulate(range(50))
    moves = histories.actions.reshape(50, 6)
    assert (moves[:, 3] == moves[:, 2]).all() == carries_over


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"switchers": {"strategy": ["nash", "tom1"]}}, "switchers: Give either switch_at"),
        ({"switchers": REVERSING | {"switch_at": [3, 5]}}, "switch_at: switch_at lists 2"),
        ({"switchers": REVERSING, "rounds": [20, 10]}, "line .*switch_at: .*only 10"),
        ({"switchers": [REVERSING, REVERSING]}, "listed twice"),
        ({"switchers": REVERSING | {"name": "nash"}}, "listed twice"),
        ({"switchers": {"strategy": ["nash", "tom9x"], "switch_at": 3}}, "switchers: .*tom9x"),
        ({"switchers": {"strategy": "fitted", "switch_rate": 0.1}}, "plain strategies"),
        ({"switchers": {"strategy": "tom1", "switch_rate": 0.1}, "parameters": "fitted"}, "no fit"),
        ({"generators": REVERSING}, "generators: Only a recovery study's switchers"),
    ],
)
def test_switchers_that_make_no_sense_are_refused(study, message):
    with pytest.raises(tomfit.TomfitError, match=message):
        prepared(**study)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game: tiger\nrecovery:\n  switchers: {switch_rate: 0.1}", "line 3, .*matrix games only"),
        ("recovery: true\nswitching: true", "line 2, switching: There is no one to follow"),
    ],
)
def test_switching_needs_a_matrix_game_and_someone_to_follow(text, message):
    (config := Path("config.yaml")).write_text(text)
    with pytest.raises(tomfit.TomfitError, match=message):
        load_config(config)


@pytest.mark.slow
def test_the_example_runs_and_says_what_was_found():
    example = YAML(typ="safe").load(ROOT / "config" / "examples" / "switchers.yaml")
    example["recovery"] |= {"players": 5, "rounds": 60}
    Path("config.yaml").write_text(json.dumps(example))
    assert "switching" in in_process("run", "config.yaml", "--out", "out", "--dry-run")
    printed = " ".join(in_process("run", "config.yaml", "--out", "out").split())
    table = tables_in(Path("out"))["switching_recovery"].set_index(["generator", "truth"])
    assert (
        table.loc[("self_regarding, then tom1 from round 31", "changes_strategy"), "players"] == 5
    )
    sentence = f"is over 3 for {table.loc[('all', 'changes_strategy'), 'found']:.0%} (90% interval"
    report = Path("out/report.html").read_text()
    found = table.loc[("all", "changes_strategy"), "found"]
    assert f"a switch is found in {found:.0%} of players who change strategy" in printed
    assert sentence in report
    assert "reverses her bias" in report
    steady = table.loc[("all", "steady"), "players"]
    # Seven steady generators and three that may switch, of five players each.
    assert f"on {50 - steady} players who switch" in report
    assert f"and {steady} steady ones" in report
    assert "rounds whose true strategy was fitted, at a" not in report


def test_rare_false_alarms_keep_their_decimal_and_unfitted_rounds_are_owned_up_to():
    rows = pd.DataFrame(
        {"generator": "all", "truth": ["steady", "changes_strategy"], "found": [0.003, 0.997]}
        | {"found_lower": [0.0021, 0.96], "found_upper": [0.0042, 1.0], "accuracy": 0.43}
        | {"stated_probability": 0.5, "ordinary_accuracy": 0.3}
    )
    said = " ".join(switching_text.sentences(rows, "it", ["tom1"]))
    assert "0.3% (90% interval 0.2 to 0.4%) of steady" in said
    assert "99.7% (90% interval 96 to 100%) of players who change" in said
    assert "43% of the rounds whose true strategy was fitted" in said
    assert "leaves out their rounds of tom1" in said


def test_check_refuses_a_switch_that_no_recorded_player_reaches():
    def check(switch_at, **options):
        study = {"switchers": REVERSING | {"switch_at": switch_at}}
        config = write_study(Path.cwd(), recovery=study)
        return in_process("check", config, **options), config.read_text()

    check(2)
    printed, text = check(3, succeeds=False)
    line = text[: text.index("switch_at")].count("\n") + 1
    assert f"config.yaml, line {line}, recovery.switchers.switch_at" in printed
    assert "no recorded player has more than 2" in printed


def test_the_planner_refuses_switching_that_nothing_would_use():
    plan = "plan: {question: leader, population: {nash: 1}}\nswitching: true\n"
    (config := Path("config.yaml")).write_text(plan)
    with pytest.raises(tomfit.TomfitError, match="line 2, switching: There is no one to follow"):
        load_config(config, plan_only=True)
    config.write_text(plan + "data: {path: later.csv}")
    assert load_config(config, plan_only=True).switching is None
