import pytest
from making import NINE
from studies import command, tables_in, write_study

import tomfit

# Each game's best reply to each of the other's actions, for its first role.
BEST_REPLIES = {
    "matching_pennies": {0: 0, 1: 1},
    "rock_paper_scissors": {"rock": "paper", "paper": "scissors", "scissors": "rock"},
    "mod_5": {1: 2, 2: 3, 3: 4, 4: 5, 5: 1},
    "inspection": {"inspect": "work", "trust": "shirk"},
    "stag_hunt": {"stag": "stag", "hare": "hare"},
}
# In these no order of theory of mind stands out: one move dominates, or both players settle.
PLAIN_REPLIES = {
    "prisoners_dilemma": {"cooperate": "defect", "defect": "defect"},
    "coordination": {0: 0, 1: 1},
}


@pytest.mark.parametrize(("game", "replies"), (BEST_REPLIES | PLAIN_REPLIES).items())
def test_a_strict_best_replier_plays_as_the_games_rules_say(game, replies):
    trials = tomfit.simulate(
        "other_regarding", "nash", 80, 1, game=game, parameters={"reply_rate": 1}
    )
    assert dict(zip(trials["opponent_action"], trials["action"][1:], strict=False)) == replies


@pytest.mark.parametrize("game", [*BEST_REPLIES, "mod_24"])
def test_all_nine_strategies_are_fitted_and_a_clear_tom1_is_recovered(game):
    clear = {"learning_speed": 0.6, "temperature": 0.15}
    evidence = tomfit.fit(
        tomfit.simulate(
            "tom1",
            "tom0",
            150,
            3,
            game=game,
            parameters=clear,
            opponent_parameters=clear | {"temperature": 0.4},
        ),
        game,
    )
    assert evidence["strategy"].tolist() == NINE * 3
    assert evidence.groupby("strategy")["log_evidence"].sum().idxmax() == "tom1"


@pytest.mark.parametrize(
    ("name", "actions", "table"),
    [
        ("prisoners_dilemma", ["cooperate", "defect"], [[3, 0], [5, 1]]),
        ("coordination", [0, 1], [[1, 0], [0, 1]]),
    ],
)
def test_a_name_the_short_form_and_the_long_form_are_one_game(name, actions, table):
    long = {
        "actions": {"row": actions, "column": actions},
        "payoffs": {"row": table, "column": table},
    }
    trials = tomfit.simulate("nash", "nash", 20, 1, game=long).drop(columns="role")
    expected = tomfit.fit(trials, long, ["tom1", "bayes_tom0"], None)
    for game in (name, {"actions": actions, "payoffs": table}):
        assert tomfit.fit(trials, game, ["tom1", "bayes_tom0"], None).equals(expected)


@pytest.mark.parametrize(
    ("actions", "payoffs", "message"),
    [
        ([0, 1], {"a": [[1, 0], [0, 1]]}, "game: One list of actions makes the game symmetric"),
        ({"a": [0, 1], "b": [0, 1]}, [[1, 0], [0, 1]], r"given by role \(a, b\)"),
        ([0, 1], [[1, 0]], "must be 2 rows of 2 numbers"),
        ([0, 1], [[1, 0], [0, "x"]], "game.payoffs: 'x' does not fit"),
    ],
)
def test_a_faulty_short_form_is_refused(actions, payoffs, message):
    with pytest.raises(tomfit.TomfitError, match=message):
        tomfit.simulate("nash", "nash", game={"actions": actions, "payoffs": payoffs})


@pytest.mark.slow
def test_a_game_with_unlike_roles_goes_through_recovery_and_the_report(tmp_path):
    trials = tomfit.simulate("tom0", "tom1", 30, 4, game="inspection", role="inspector")
    config = write_study(
        tmp_path, trials, game="inspection", adequacy=True, recovery={"players": 5, "studies": 2}
    )
    command("run", config, "--out", tmp_path / "out")
    assert tables_in(tmp_path / "out")["confusion"]["count"].sum() == 9 * 5
    assert "not an equilibrium of this game" in (tmp_path / "out" / "report.html").read_text()
