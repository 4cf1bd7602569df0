import math
import re

import numpy as np
import pytest
from making import NINE, PENNIES, ROOT, TWO_BY_THREE, block_of, random_trials
from scipy.special import betaln, expit
from studies import command, tables_in, write_study

import tomfit
from tomfit.cli import main

EXAMPLE = ROOT / "config" / "examples" / "regret_matching.py"
RIVALS = ["win_stay_lose_shift", "q_learning", "fictitious_play"]


@pytest.mark.parametrize("strategy", [*NINE, *RIVALS, EXAMPLE], ids=str)
@pytest.mark.parametrize("game", ["matching_pennies", TWO_BY_THREE], ids=["pennies", "2x3"])
def test_every_shipped_strategy_keeps_the_contract(strategy, game):
    assert "keeps its lanes apart" in tomfit.check_strategy(strategy, game)


class MyTom0:
    PARAMETERS = {"learning_speed": {"uniform": [0, 1]}}

    def start(seat, parameters, lanes):
        return {"belief": np.ones((len(seat.other_actions), lanes)) / len(seat.other_actions)}

    def value(state, seat, parameters):
        return seat.scaled_payoffs @ state["belief"]

    def learn(state, seat, parameters, action, other):
        state["belief"] *= 1 - parameters["learning_speed"]
        state["belief"][other, np.arange(len(other))] += parameters["learning_speed"]
        return state


@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE])
def test_a_users_tom0_gets_the_built_ins_evidence_despite_missed_moves(game):
    found = tomfit.fit(random_trials(game, 0, missed=0.3), game, ["tom0", MyTom0])
    assert found["strategy"][1] == "MyTom0"
    np.testing.assert_allclose(found["log_evidence"][1::2], found["log_evidence"][::2], atol=1e-9)


def test_win_stay_lose_shift_has_the_evidence_and_posterior_of_two_binomials():
    rates = {"win_stay": 0.9, "lose_shift": 0.3}
    trials = tomfit.simulate("win_stay_lose_shift", "nash", 400, 1, parameters=rates)
    own, other = trials["action"].to_numpy(), trials["opponent_action"].to_numpy()
    won, stayed = (own == other)[:-1], own[1:] == own[:-1]
    wins = 1 + (won & stayed).sum(), 1 + (won & ~stayed).sum()
    losses = 1 + (~won & ~stayed).sum(), 1 + (~won & stayed).sum()
    (fit,) = tomfit.fit(trials, strategies=["win_stay_lose_shift"]).itertuples()
    expected = math.log(0.5) + betaln(*wins) + betaln(*losses)
    assert abs(fit.log_evidence - expected) <= fit.error <= 0.05
    means = tomfit.fit_parameters(trials, strategies=["win_stay_lose_shift"])["mean"]
    assert means.tolist() == pytest.approx(
        [wins[0] / sum(wins), losses[0] / sum(losses)], abs=0.003
    )


def test_q_learning_and_fictitious_play_follow_their_textbook_updates():
    trials = block_of([0, 1, 0], [0, 0, 0])
    learner = tomfit.predict(trials, "q_learning", {"learning_rate": 0.5, "temperature": 1})
    assert learner[["value_0", "value_1"]].to_numpy().tolist() == [
        [0.5, 0.5],
        [0.75, 0.5],
        [0.75, 0.25],
    ]
    counter = tomfit.predict(trials, "fictitious_play", {"temperature": 1})
    assert counter["probability"].tolist() == pytest.approx(expit([0, -1 / 3, 1 / 2]))


RETURN = '    return np.maximum(state["regret"], 0)'
FAULTS = {
    "line 14: NameError": (RETURN, "    return regret"),
    "line 14: SyntaxError": (RETURN, "    return ("),
    "line 3: ModuleNotFoundError": ("import numpy", "import nmupy"),
    "there is no function learn": ("def learn", "def update"),
    "line 13: value returned the shape (11, 2)": (RETURN, RETURN + ".T"),
    "value returned NaN or infinity": (RETURN, RETURN + " * np.nan"),
    "not probabilities": ("FAMILY =", 'CHOICE = "probabilities"\nFAMILY ='),
    "line 14: KeyError: 'temperature'": (RETURN, RETURN + ' / parameters["temperature"]'),
    "read-only": (RETURN, '    state["regret"] += 1\n' + RETURN),
    "last axis is the 11 lanes": ("(len(seat.actions), lanes)", "(lanes, len(seat.actions))"),
    "learn returned no state": ('return {"regret": parameters', 'state = {"regret": parameters'),
    "Draw no random numbers": (RETURN, RETURN + " + np.random.rand()"),
    "other values alone than beside others": (RETURN, RETURN + ' - state["regret"].max()'),
    "PARAMETERS.memory.unifrom: there is no such setting": ("uniform", "unifrom"),
    "disturbed by another player": (
        "lanes):\n",
        'lanes):\n    global first\n    first = parameters["memory"]\n',
        'parameters["memory"] * state',
        "first * state",
    ),
}


@pytest.mark.parametrize(("message", "edits"), FAULTS.items(), ids=FAULTS)
def test_a_faulty_strategy_is_refused_before_any_job(tmp_path, capsys, message, edits):
    source = EXAMPLE.read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        source = source.replace(old, new)
    (tmp_path / "mine.py").write_text(source)
    config = write_study(tmp_path, strategies=["nash", "mine.py"])
    assert main(["run", str(config), "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_the_manuals_example_is_fitted_simulated_and_recovered_through_the_workflow(tmp_path):
    page = (ROOT / "docs" / "your-strategy.md").read_text()
    assert re.search(r"```python\n(.*?)```", page, re.DOTALL)[1] == EXAMPLE.read_text()
    command("run", EXAMPLE.with_name("own_strategy.yaml"), "--out", tmp_path)
    tables = tables_in(tmp_path)
    fitted = tables["parameters"].query("strategy == 'regret_matching'")
    assert set(fitted["parameter"]) == {"memory", "temperature"}
    own_row = tables["confusion"].query("generator == 'regret_matching'").set_index("fitted")
    assert own_row["count"].idxmax() == "regret_matching"
