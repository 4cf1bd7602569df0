"""Simulated pairs play by the rules."""

import numpy as np
import pandas as pd
import pytest

import tomfit
from tomfit.tiger.rules import PAYOFFS

SHARP = {"slope": 30, "centre": 0.5, "half_width": 0.25}


def at_random(**settings):
    return tomfit.tiger.simulate("nash", rounds=200, pairs=150, tiger=settings)


def partners(steps):
    return (steps[steps["subject"].str.endswith(side)].reset_index() for side in "ab")


@pytest.mark.parametrize(
    ("rules", "if_listened", "if_opened_left"),
    [
        ("textbook", [0.05, 0.05, 0.9], [0.9, 0.05, 0.05]),
        ("experiment", [0.1, 0.1, 0.8], [0.8, 0, 0.2]),
    ],
)
def test_creaks_come_as_often_as_the_rules_say(rules, if_listened, if_opened_left):
    steps = at_random(rules=rules)
    shares = pd.crosstab(steps["partner_action"], steps["creak"], normalize="index")
    np.testing.assert_allclose(shares.loc["listen"], if_listened, atol=0.012)
    np.testing.assert_allclose(shares.loc["open_left"], if_opened_left, atol=0.012)
    np.testing.assert_allclose(shares.loc["open_right"].iloc[[1, 0, 2]], if_opened_left, atol=0.012)


@pytest.mark.parametrize(
    ("rules", "before", "after", "shared"),
    [("textbook", 0.5, 0.85, 0.85**2 + 0.15**2), ("experiment", 0.7, 0.5, 1)],
)
def test_growls_are_about_the_side_that_the_rules_say(rules, before, after, shared):
    one, other = partners(at_random(rules=rules))
    one["next"] = one.groupby("subject")["tiger"].shift(-1)
    reset = one.query("action == 'listen' and partner_action != 'listen'").dropna(subset="next")
    assert (reset["growl"] == reset["tiger"]).mean() == pytest.approx(before, abs=0.02)
    assert (reset["growl"] == reset["next"]).mean() == pytest.approx(after, abs=0.02)
    both = (one["action"] == "listen") & (other["action"] == "listen")
    assert (one["growl"] == other["growl"])[both].mean() == pytest.approx(shared, abs=0.025)
    assert one.loc[one["action"] != "listen", "growl"].isna().all()


def test_only_an_opening_moves_the_tiger_and_then_half_of_the_time():
    one, other = partners(at_random())
    moves = one.groupby("subject")["tiger"].shift(-1).fillna(one["tiger"]) != one["tiger"]
    opened = (one["action"] != "listen") | (other["action"] != "listen")
    assert not moves[~opened].any()
    assert moves[opened].mean() == pytest.approx(0.5, abs=0.015)
    assert one["partner_action"].equals(other["action"])


def test_shuffled_hints_are_right_in_exactly_their_share_of_every_ten():
    patient = {"slope": 128, "half_width": 2}
    steps = tomfit.tiger.simulate(
        "bayes",
        rounds=35,
        parameters=patient,
        partner_parameters=patient,
        tiger={"shuffled_hints": True},
    ).query("round <= 30")
    tens = [steps["subject"], (steps["round"] - 1) // 10]
    assert set((steps["growl"] == steps["tiger"]).groupby(tens).sum()) == {7}
    assert set((steps["creak"] == "silence").groupby(tens).sum()) == {8}


def test_a_block_can_end_at_the_pairs_tenth_opening():
    steps = tomfit.tiger.simulate("nash", blocks=2, openings=10)
    steps["opened"] = (steps["action"] != "listen") | (steps["partner_action"] != "listen")
    blocks = steps.groupby(["subject", "block"])["opened"]
    assert set(blocks.sum()) == {10}
    assert blocks.last().all()


def test_a_lone_player_has_no_partner():
    steps = tomfit.tiger.simulate("social", pairs=3, context="alone")
    assert steps["subject"].nunique() == 3
    assert steps[["creak", "partner_action", "prediction"]].isna().all(axis=None)


def test_more_pairs_leave_the_earlier_ones_as_they_were():
    few, many = (
        tomfit.tiger.simulate("social", "beta", 25, pairs, blocks=2, tiger={"shuffled_hints": True})
        for pairs in (2, 5)
    )
    pd.testing.assert_frame_equal(few, many[: len(few)])


@pytest.mark.parametrize("model", ["beta", "bayes", "social"])
def test_simulated_players_act_with_the_probabilities_that_score_them(model):
    steps = tomfit.tiger.simulate(model, pairs=60, parameters=SHARP, partner_parameters=SHARP)
    held = tomfit.tiger.beliefs(steps, model)["belief"]
    opens_right = 1 / (1 + np.exp(-30 * (held - 0.75)))
    surprise = ((steps["action"] == "open_right") - opens_right).sum()
    assert abs(surprise) < 3.5 * np.sqrt((opens_right * (1 - opens_right)).sum())


def test_the_papers_payoffs_add_or_take_half_of_the_others():
    assert PAYOFFS["cooperative"].joint == ((15, 9.5, -40), (4, -1.5, -51), (-95, -100.5, -150))
    assert PAYOFFS["competitive"].joint == ((5, 10.5, 60), (-6, -0.5, 49), (-105, -99.5, -50))
