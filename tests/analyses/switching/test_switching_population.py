import numpy as np
import pandas as pd
import pytest
from making import NINE, block_of
from scipy.special import betaln, logsumexp

import tomfit
from tomfit.analyses.switching import prevalence_table, share_tables
from tomfit.analyses.switching.population import sample as population_sample
from tomfit.api.following import _Settings
from tomfit.study.arguments import checked_models

LABELS = {"player": "subject", "group": "all", "condition": "all"}


def settings_of(strategies, switching=True, **further):
    return checked_models(_Settings, strategies, switching=switching, **further)


def players_of(count, **columns):
    return pd.DataFrame(
        {"subject": [f"s{n}" for n in range(count)], "rounds": 9} | LABELS | columns
    )


def accounts(steady, parameters, strategy, **columns):
    return players_of(
        len(steady),
        steady_log_evidence=steady,
        parameter_change_log_evidence=parameters,
        strategy_change_log_evidence=strategy,
        **{"verdict": "no_change_found"} | columns,
    )


def rounds_of(probabilities, strategies):
    """Each player has an array of steps x strategies."""
    return pd.concat(
        pd.DataFrame(own, pd.RangeIndex(1, len(own) + 1, name="step"), strategies)
        .melt(var_name="strategy", value_name="probability", ignore_index=False)
        .reset_index()
        .assign(subject=f"s{number}", **LABELS)
        for number, own in enumerate(probabilities)
    )


def over_time(probabilities, strategies=("tom0", "tom1")):
    rounds = rounds_of(probabilities, [*strategies])
    tables = share_tables(players_of(len(probabilities)), lambda: [rounds], settings_of(strategies))
    return tables["switching_shares"], tables["switching_trends"].set_index("family")


def by_quadrature(ratios):
    """The second of two models: its mean share and interval, under a log-uniform prior count."""
    logits, counts = np.linspace(-400, 400, 80_001), np.geomspace(0.02, 5, 60)[:, None]
    own, other = -np.logaddexp(0, -logits), -np.logaddexp(0, logits)
    logs = logsumexp(counts * (own + other) - betaln(counts, counts), axis=0)
    logs += np.logaddexp(own + np.log(ratios)[:, None], other).sum(axis=0)
    weights, shares = np.exp(logs - logsumexp(logs)), np.exp(own)
    return [weights @ shares, *np.interp([0.05, 0.95], weights.cumsum(), shares)]


RATIOS = np.repeat([0.4, 2.5, 50], [25, 10, 5])


def test_the_share_who_switch_is_the_integral_and_not_the_count_of_verdicts():
    verdicts = np.where(RATIOS > 3, "changes_strategy", "no_change_found")
    players = accounts(np.full(40, -30.0), np.nan, np.log(RATIOS) - 30, verdict=verdicts)
    row = prevalence_table(players, 9, 0).iloc[0]
    for name in ("switching", "changing_strategy"):
        found = row[[name, f"{name}_lower", f"{name}_upper"]].tolist()
        assert found == pytest.approx(by_quadrature(RATIOS), abs=0.03)
    assert row[["subjects", "changes_strategy", "no_change_found"]].tolist() == [40, 5, 35]


def test_a_change_of_parameters_is_a_switch_but_no_change_of_strategy():
    players = accounts(*np.repeat(40 * np.eye(3), [100, 60, 40], axis=1))
    row = prevalence_table(players, 9, 0).iloc[0]
    assert row[["switching", "changing_strategy"]].tolist() == pytest.approx([0.5, 0.2], abs=0.02)


def test_players_without_moves_do_not_count():
    players = accounts(np.zeros(6), np.ones(6), np.arange(6.0), rounds=[9, 9, 9, 9, 0, 0])
    pd.testing.assert_frame_equal(
        prevalence_table(players, 9, 0), prevalence_table(players[:4], 9, 0)
    )


def test_a_switch_that_cannot_happen_has_no_share():
    trials = tomfit.simulate("tom1", "nash", 12, 4)
    alone = tomfit.switching(trials, strategies=["tom1"])
    assert alone.prevalence[["switching", "changing_strategy"]].isna().iloc[0].tolist() == [0, 1]
    assert (alone.shares[["share", "lower", "upper"]] == 1).all(axis=None)
    once = tomfit.switching(block_of([0], [1]), strategies=["nash", "tom1"])
    assert once.prevalence[["switching", "changing_strategy"]].isna().all(axis=None)
    assert set(once.shares["step"]) == {1}
    assert set(once.trends["verdict"]) == {"no_change_shown"}


def test_a_share_in_a_round_is_the_integral_over_those_who_reach_it():
    pairs = np.column_stack([np.ones(40), RATIOS]) / (1 + RATIOS[:, None])
    shares, _ = over_time([*np.repeat(pairs[:, None], 10, axis=1), *[[[0.0, 1.0]] * 5] * 6])
    of_mind = shares[shares["name"] == "theory_of_mind"].set_index("step")
    assert of_mind["subjects"].to_dict() == {1: 46, 5: 46, 10: 40}
    found = of_mind.loc[10, ["share", "lower", "upper"]].tolist()
    assert found == pytest.approx(by_quadrature(RATIOS), abs=0.08)


def test_moves_that_say_little_at_first_make_no_trend():
    vague, sure = np.full(9, 1 / 9), np.eye(9)[3]
    # The mean probability of theory of mind falls from 0.44 to 0.
    shares, trends = over_time([np.linspace(0.8 * vague + 0.2 * sure, sure, 10)] * 40, NINE)
    assert shares.loc[shares["name"] == "theory_of_mind", "share"].max() < 0.1
    assert set(trends["verdict"]) == {"no_change_shown"}


def test_players_who_gain_theory_of_mind_make_it_rise():
    _, trends = over_time([np.repeat(np.eye(2), 5, axis=0)] * 20)
    assert trends["verdict"].to_dict() == {"behaviour_based": "fell", "theory_of_mind": "rose"}


def test_a_few_who_gain_it_among_steady_players_show_although_the_two_intervals_overlap():
    steady = [[[1.0, 0.0]] * 10] * 45 + [[[0.0, 1.0]] * 10] * 43
    _, trends = over_time([*steady, *[np.repeat(np.eye(2), 5, axis=0)] * 12])
    row = trends.loc["theory_of_mind"]
    assert row["late_lower"] < row["early_upper"]
    assert row["verdict"] == "rose"
    # The interval of 12 in 100, from Beta(12.5, 88.5).
    assert row[["change_lower", "change_upper"]].tolist() == pytest.approx([0.075, 0.18], abs=0.04)


def test_a_change_of_a_few_points_is_no_trend_however_many_players_show_it():
    steady = [[[1.0, 0.0]] * 10] * 470 + [[[0.0, 1.0]] * 10] * 490
    _, trends = over_time([*steady, *[np.repeat(np.eye(2), 5, axis=0)] * 40])
    assert trends.loc["theory_of_mind", "change_lower"] > 0.01
    assert set(trends["verdict"]) == {"no_change_shown"}


def test_mindless_players_who_leave_early_make_no_trend():
    shares, trends = over_time([[[1.0, 0.0]] * 5] * 20 + [[[0.0, 1.0]] * 20] * 20)
    of_mind = shares[shares["name"] == "theory_of_mind"].set_index("step")["share"]
    assert [of_mind[1], of_mind[20]] == pytest.approx([0.5, 1], abs=0.05)
    row = trends.loc["theory_of_mind"]
    assert row[["verdict", "late_step", "subjects"]].tolist() == ["no_change_shown", 20, 20]


def test_a_sample_of_the_players_does_not_depend_on_how_the_rounds_are_cut(monkeypatch):
    monkeypatch.setattr(population_sample, "MOST_PLAYERS", 7)
    random, settings = np.random.default_rng(0), settings_of(["tom0", "tom1"])
    lengths = random.integers(3, 12, 12)
    rounds = rounds_of([random.dirichlet([1, 1], length) for length in lengths], settings.names)
    parts = [part for _, part in rounds.groupby("subject")][::-1]
    whole = share_tables(players_of(12), lambda: [rounds], settings)
    cut = share_tables(players_of(12)[::-1], lambda: parts, settings)
    assert whole["switching_shares"]["subjects"].max() == 7
    for name, table in whole.items():
        pd.testing.assert_frame_equal(table, cut[name], check_exact=True)


def test_challengers_get_a_family_beside_the_users_own():
    families = {"shallow": ["tom1"], "deep": ["tom2"]}
    settings = settings_of(["tom1", "tom2"], {"challengers": True}, bms={"families": families})
    names = [strategy.name for strategy in settings.switching_strategies]
    rounds = rounds_of([np.eye(len(names))[[names.index("recency")]]] * 30, names)
    trends = share_tables(players_of(30), lambda: [rounds], settings)["switching_trends"]
    found = trends.set_index("family")["late"].to_dict()
    assert found == pytest.approx({"shallow": 0, "deep": 0, "challengers": 1}, abs=0.03)
