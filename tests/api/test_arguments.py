"""What the notebook functions refuse, and what they keep."""

import pytest
from making import block_of

import tomfit

TRIALS = block_of([0, 1], [1, 1])
SPEED = {"learning_speed": 0.5}

REFUSALS = {
    'no column "action"': lambda: tomfit.fit(TRIALS.drop(columns="action")),
    'no column "role"': lambda: tomfit.fit(TRIALS.drop(columns="role")),
    'row 1, column "action": "2" is not an action': lambda: tomfit.fit(block_of([0, 2], [1, 1])),
    'row 0, column "action": the cell holds .* list': lambda: tomfit.fit(
        TRIALS.assign(action=[[0], [1]])
    ),
    'row 1, column "subject": the cell holds .* dict': lambda: tomfit.bms(
        {"subject": [1, {"id": 1}], "strategy": ["a", "b"], "log_evidence": [-1.5, -2.5]}
    ),
    'row 0, column "a": the cell holds .* list': lambda: tomfit.bms(
        {"a": [[-1, -2], [-3, -4]], "b": [-1.5, -2.5]}
    ),
    "no rows": lambda: tomfit.fit(TRIALS[:0]),
    "must be a pandas DataFrame": lambda: tomfit.fit("trials.csv"),
    'Did you mean "matching_pennies"': lambda: tomfit.fit(TRIALS, "matching pennies"),
    '"tom" is not a strategy': lambda: tomfit.fit(TRIALS, strategies=["tom"]),
    "tolerance: -1": lambda: tomfit.fit(TRIALS, tolerance=-1),
    "needs a value for temperature": lambda: tomfit.predict(TRIALS, "tom1", SPEED),
    'nash has no parameter "learning_speed"': lambda: tomfit.predict(TRIALS, "nash", SPEED),
    "between 0 and 1": lambda: tomfit.simulate("biased", "nash", parameters={"bias": 65}),
    "one number, or 100": lambda: tomfit.simulate("biased", "nash", parameters={"bias": [0, 1]}),
    "rounds must be a whole number": lambda: tomfit.simulate("nash", "nash", rounds=0),
    '"seeker" is not a role': lambda: tomfit.simulate("nash", "nash", role="seeker"),
    "Give all of bias_rock, bias_paper": lambda: tomfit.simulate(
        "biased", "nash", game="rock_paper_scissors", parameters={"bias_rock": 0.9}
    ),
}


@pytest.mark.parametrize(("message", "call"), REFUSALS.items(), ids=REFUSALS)
def test_a_bad_argument_is_named(message, call):
    with pytest.raises(tomfit.TomfitError, match=message):
        call()


def test_a_symmetric_game_needs_no_role():
    trials = tomfit.simulate("tom1", "nash", players=2, game="rock_paper_scissors")
    without = tomfit.fit(trials.drop(columns="role"), "rock_paper_scissors")
    assert without.equals(tomfit.fit(trials, "rock_paper_scissors"))


def test_results_keep_the_callers_labels_and_leave_her_table_alone():
    trials = TRIALS.assign(subject=7, condition=2.5, group="patients")
    before = trials.copy()
    (row,) = tomfit.fit(trials, strategies=["nash"]).itertuples()
    assert (row.player, row.subject, row.condition, row.group) == ("subject", 7, 2.5, "patients")
    assert trials.equals(before)


def test_an_index_booleans_and_a_name_written_two_ways_are_understood():
    odd = TRIALS.assign(subject=[1, "1 "], action=[False, True]).set_index(["subject", "round"])
    assert tomfit.fit(odd)["log_evidence"].equals(tomfit.fit(TRIALS)["log_evidence"])
