"""`tomfit.switching`: who changes, when and to what, and the regressors that follow from that."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from making import PENNIES, ROOT, TWO_BY_THREE, block_of, random_trials, seeds

import tomfit
from tomfit import TomfitError

pytestmark = pytest.mark.filterwarnings("ignore::tomfit.TomfitWarning")

COINS = np.random.default_rng(0).integers(2, size=120).tolist()
# A matcher who plays 0 for 60 rounds, and then the other's last move.
CHANGER = [0] * 60 + COINS[59:-1]


def test_a_change_of_strategy_is_found_and_placed_in_its_block():
    trials = block_of(CHANGER, COINS).assign(block=[9] * 50 + [10] * 70)
    trials["round"] = trials.groupby("block").cumcount() + 1
    found = tomfit.switching(trials.iloc[::-1], strategies=["nash", "biased", "other_regarding"])
    player = found.players.iloc[0]
    assert player[["verdict", "from_strategy", "to_strategy", "change_block"]].tolist() == [
        *("changes_strategy", "biased", "other_regarding", "10")
    ]
    # Her first 1 shows the change, but the 0s just before it may have been replies already.
    assert 5 <= player["change_round"] <= CHANGER.index(1) - 49
    assert player["strategy_changes"] == pytest.approx(1, abs=0.1)
    leaders = found.rounds.loc[found.rounds.groupby("step")["probability"].idxmax()]
    assert set(leaders["strategy"][:50]) == {"biased"}
    assert set(leaders["strategy"][70:]) == {"other_regarding"}
    assert leaders[["block", "round"]].iloc[[0, 50]].to_numpy().tolist() == [["9", 1], ["10", 1]]


def test_a_change_of_parameters_is_told_from_one_of_strategy():
    # She repeats her move for 60 rounds, and then alternates.
    trials = block_of([0] * 30 + [1] * 30 + [0, 1] * 30, COINS)
    player = tomfit.switching(trials, strategies=["nash", "self_regarding", "tom0"]).players.iloc[0]
    assert player["verdict"] == "changes_parameters"
    assert player["parameter_changes"] > 0.8 > 0.5 > player["strategy_changes"]
    assert player[["from_strategy", "change_round"]].isna().all()


def test_a_steady_player_and_one_without_moves_are_not_said_to_change():
    trials = pd.concat(
        [block_of([0, *COINS[:-1]], COINS), block_of([None] * 3, [0, 1, 0], subject="b")]
    )
    players = tomfit.switching(trials).players
    assert players["verdict"].tolist() == ["no_change_found", "no_moves"]
    assert players["log_bayes_factor"].tolist()[1] == pytest.approx(0, abs=1e-12)
    # At most the prior's chance of no switch can be lost.
    least = np.log(np.mean([(1 - rate) ** 119 for rate in (0.002, 0.005, 0.0125, 0.03)]))
    assert least < players["log_bayes_factor"][0] < 0


@pytest.mark.parametrize("strategies", [["nash"], ["tom1"], ["nash", "tom1"]])
def test_one_round_or_one_strategy_gives_no_false_number(strategies):
    trials = pd.concat([block_of([0], [1]), block_of(COINS[:9], COINS[9:18], subject="b")])
    found = tomfit.switching(trials, strategies=strategies)
    players = found.players
    assert players.loc[0, ["log_bayes_factor", "switches"]].tolist() == pytest.approx([0, 0])
    assert players["strategy_change_log_evidence"].notna().tolist() == [False, len(strategies) > 1]
    assert players["parameter_change_log_evidence"].notna().tolist() == [
        False,
        "tom1" in strategies,
    ]
    assert found.rounds.groupby(["subject", "step"])["probability"].sum().tolist() == (
        pytest.approx([1] * 10)
    )


@settings(max_examples=3)
@given(seed=seeds)
def test_the_opponent_is_followed_as_a_subject_in_her_place_would_be(seed):
    trials = random_trials(TWO_BY_THREE, seed, longest=12)
    turned = trials.assign(
        action=trials["opponent_action"],
        opponent_action=trials["action"],
        role=trials["role"].map({"row": "column", "column": "row"}),
    )
    own = ["biased", "tom1", ROOT / "config" / "examples" / "regret_matching.py"]
    options = {"game": TWO_BY_THREE, "strategies": own, "challengers": True, "cells": 30}
    hers = tomfit.switching(trials, players=["opponent"], **options)
    expected = tomfit.switching(turned, **options)
    assert hers.rounds["strategy"].unique().tolist()[2:4] == ["regret_matching", "rule"]
    for name in ("players", "rounds", "regressors"):
        one, other = (getattr(found, name).drop(columns="player") for found in (hers, expected))
        pd.testing.assert_frame_equal(one, other)


def test_blocks_whose_order_is_unknown_are_refused():
    trials = pd.concat([block_of([0, 1], [1, 1], block=name) for name in ("hard", "easy")])
    with pytest.raises(TomfitError, match="order"):
        tomfit.switching(trials)


def test_with_learning_that_carries_over_a_break_changes_nothing():
    whole = block_of(CHANGER, COINS)
    broken = whole.assign(block=[1] * 80 + [2] * 40)
    one, other = tomfit.switching(whole), tomfit.switching(broken, learning_carries_over=True)
    assert other.rounds["probability"].tolist() == one.rounds["probability"].tolist()
    assert other.rounds["block"].unique().tolist() == ["1", "2"]
    assert tomfit.switching(broken).rounds["probability"].tolist() != (
        one.rounds["probability"].tolist()
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "tiger"}, "matrix games only"),
        ({"rates": [0.01, 1.5]}, "rates"),
        ({"rates": []}, "rates"),
        ({"cells": 10**9}, "over the limit"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(TomfitError, match=message):
        tomfit.switching(block_of([0, 1], [1, 1]), **options)


def test_the_regressors_average_each_cells_own_by_the_earlier_rounds():
    trials = random_trials(PENNIES, 3, subjects=1, longest=9)
    rates, speeds = np.array([[0.02], [0.3]]), [1 / 6, 1 / 2, 5 / 6]
    cells = [tomfit.predict(trials, "nash", game=PENNIES)] + [
        tomfit.predict(trials, name, {"learning_speed": speed, "temperature": 0.3}, PENNIES)
        for name in ("tom0", "tom1")
        for speed in speeds
    ]
    prior = np.array([3, 1, 1, 1, 1, 1, 1]) / 9
    joint, weights = np.tile(prior, (2, 1)), []
    for move in np.transpose([cell["probability"].fillna(1) for cell in cells]):
        weights.append(joint.sum(axis=0) / joint.sum())
        joint = joint * move
        joint = (1 - rates) * joint + rates * joint.sum(axis=1, keepdims=True) * prior
    weights = np.transpose(weights)

    found = tomfit.switching(
        trials,
        PENNIES,
        ["nash", "tom0", "tom1"],
        rates=rates.ravel(),
        grid={"learning_speed": 3},
        priors={"temperature": {"fixed": 0.3}},
    )
    firsts = {"probability": 0, "expects_1": 1, "prediction_error": 1, "confidence_1": 4}
    for name, first in firsts.items():
        expected = np.average([cell[name] for cell in cells[first:]], 0, weights[first:])
        assert found.regressors[name].to_numpy() == pytest.approx(expected, nan_ok=True), name
    assert found.regressors["predicts_other"].to_numpy() == pytest.approx(1 - weights[0])
    assert found.rounds.query("strategy == 'nash'")["predicted"].to_numpy() == (
        pytest.approx(weights[0])
    )


def test_the_tables_join_though_the_trials_have_numbers_for_names():
    found = tomfit.switching(tomfit.simulate("biased", "nash", 5, 2, blocks=2), strategies=["tom0"])
    keys = ["player", "subject", "group", "condition", "block", "round"]
    assert len(found.rounds.merge(found.regressors, on=keys)) == 20


@settings(max_examples=3)
@given(seed=seeds)
def test_no_regressor_depends_on_a_later_round(seed):
    trials = random_trials(TWO_BY_THREE, seed, subjects=1, longest=15)
    options = {"strategies": ["biased", "tom2", "ewa"], "challengers": True, "cells": 20}
    whole, start = (
        tomfit.switching(rows, TWO_BY_THREE, **options).regressors for rows in (trials, trials[:-2])
    )
    pd.testing.assert_frame_equal(whole[start.columns][:-2], start)
