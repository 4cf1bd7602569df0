"""Sensitivity, near-ties and absolute fit, on evidence made to order."""

import math

import pandas as pd
import pytest

import tomfit
from tomfit.analyses.group.individuals import absolute_fit_table, near_tie_table
from tomfit.analyses.group.sensitivity import sensitivity_table
from tomfit.inference.group.selector import Selector

CHANCE = 10 * math.log(0.5)


def evidence_of(gains):
    """Make a table of two strategies, from each subject's gains over chance in ten rounds."""
    rows = [
        {"subject": subject, "strategy": strategy, "log_evidence": CHANCE + gain}
        for subject, pair in gains.items()
        for strategy, gain in zip(["simple", "rich"], pair, strict=True)
    ]
    fixed = {"player": "subject", "group": "all", "condition": "all", "rounds": 10}
    return pd.DataFrame(rows).assign(**fixed, chance_log_likelihood=CHANCE)


def test_each_player_gets_her_gain_over_chance_and_a_verdict():
    table = absolute_fit_table(evidence_of({"a": (1, 5), "b": (4, 3.5), "c": (0.5, -9)}))
    assert table["verdict"].tolist() == ["classified", "tied", "at_chance"]
    assert table["strategy"].tolist() == ["rich", "simple", "simple"]
    assert table["gain_over_chance"].tolist() == pytest.approx([5, 4, 0.5])
    assert table["probability_a_move"][0] == pytest.approx(0.5 * math.exp(0.5))


def test_a_strict_rule_follower_is_listed_as_a_near_tie_with_tom0():
    trials = tomfit.simulate("other_regarding", "nash", 40, 5, parameters={"reply_rate": 1})
    (tie,) = near_tie_table(tomfit.fit(trials)).itertuples()
    assert (tie.strategy, tie.rival, tie.subjects, tie.share) == ("other_regarding", "tom0", 5, 1)
    assert 0 < tie.margin < 0.6


def test_sensitivity_shows_a_leader_that_only_maximum_likelihood_and_aic_prefer():
    evidence = evidence_of(dict.fromkeys("abcdefgh", (4, 0)))
    rich = evidence["strategy"] == "rich"
    evidence = evidence.assign(max_log_likelihood=5.0 * rich, aic=-6.0 * rich, bic=6.0 * rich)
    table = sensitivity_table(evidence, Selector(), {"one": ["simple"], "other": ["rich"]})
    assert table[["evidence", "prior"]].to_numpy().tolist() == [
        [kind, prior]
        for kind in ["marginal", "bic", "aic", "max_likelihood"]
        for prior in ["1", "1/K"]
    ]
    assert (
        table["same_strategy"].tolist() == table["same_family"].tolist() == [True] * 4 + [False] * 4
    )
