"""Simulated worlds, and the statistics that judge a design."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import NINE, block_of
from scipy import stats

from tomfit.analyses.power.questions import Expectation, count_yeses
from tomfit.analyses.power.table import mark_smallest
from tomfit.analyses.recovery.classification import Scorecard, best_strategies, proportion
from tomfit.analyses.recovery.pools import Pool, frequency_errors
from tomfit.analyses.recovery.simulation.recorded import recorded_schedules
from tomfit.analyses.recovery.simulation.samples import samples_of
from tomfit.analyses.recovery.simulation.world_building import build_world
from tomfit.config.model import Config
from tomfit.inference.group.selector import Selector
from tomfit.store.series import Series
from tomfit.study.dask_tasks import compute_evidence
from tomfit.study.fitted_players import counts_of

LONG, SHORT = [(0, 5), (1, 9)], [(1, 3)]
# Three recorded units. The last one's opponent always played 1, and only she looks biased.
RECORDED = {
    "schedules": [LONG, LONG, SHORT],
    "distinct": [(LONG, 2 / 3), (SHORT, 1 / 3)],
    "own": {"biased": {"weights": [0, 0, 1], "parameters": {"bias": [0.5, 0.5, 1.0]}}},
    "other": {
        "nash": {"weights": [1, 1, 0], "parameters": {}},
        "biased": {"weights": [0, 0, 1], "parameters": {"bias": [0.5, 0.5, 0.0]}},
    },
}


def world_of(generator="biased", strategies=("nash", "biased"), **study):
    settings = {
        "data": {"path": "x"},
        "strategies": strategies,
        "recovery": {"generators": generator, **study},
    }
    (design,) = Config.model_validate(settings).designs
    return build_world(design, design.generators[0], RECORDED, seed=0)


def schedules_in(histories):
    return recorded_schedules(Config.model_validate({"recovery": True}).built_game, histories)


def test_by_default_players_copy_the_recorded_schedules_and_meet_the_fitted_opponents():
    histories, _ = world_of().simulate(range(1500))
    is_short = np.array([schedule == SHORT for schedule in schedules_in(histories)])
    assert all(schedule in (LONG, SHORT) for schedule in schedules_in(histories))
    assert is_short.mean() == pytest.approx(1 / 3, abs=0.04)
    in_short = is_short.repeat(histories.unit_lengths)
    assert histories.observed[in_short].all()
    assert histories.observed[~in_short].mean() == pytest.approx(0.5, abs=0.02)


def test_the_opponents_moves_are_hidden_from_the_fit_where_the_record_lacks_them():
    trials = block_of([0, None, 1, 1, 0, 0], [1, None, None, 0, None, 1])
    game = Config.model_validate({"recovery": True}).built_game
    (schedule,) = schedules_in(game.units(game.take_trials(trials).frame).histories)
    assert schedule == [(0, 5, 1, 3)]

    follower = {"strategy": "other_regarding", "parameters": {"reply_rate": 1}}
    world = replace(world_of(follower, opponent="nash", rounds=5), schedules=[schedule] * 2)
    histories, _ = world.simulate(range(40))
    whole, _ = replace(world, schedules=[[(0, 5)]] * 2).simulate(range(40))
    is_hidden = np.tile([False, True, False, True, False], 40)
    assert histories.actions.tolist() == whole.actions.tolist()
    assert histories.observed.tolist() == np.where(is_hidden, -1, whole.observed).tolist()


def test_with_half_the_opponents_moves_missed_three_strategies_are_recovered_61_times_in_100():
    """It is 88 with every move. Both figures come from a calculation apart from tomfit."""
    names = ["nash", "tom0", "tom1"]
    # Six invented opponents. A dot is a missed move.
    records = [
        "011..10.1..1.01.10..10.010101.1.1010.0.1.010101.1.0......0..",
        "1...1..0001.101...1....0.01..0.010100011.01..1..1.0.011..00.",
        "1.01....10..1.1....0101....01.1...1010....10.0..101.10..10.0",
        "....01..01......1....100...01....1...1..10.0.111....1.0.1...",
        ".0.01.0.10.11......1.1011.1..0..00.0..10.1000.10.0...00..0.0",
        "..111.0.0...10.000.1..0101.....1...1.0.1.1.00..10101.1..0101",
    ]
    schedules = [[(0, 60, *np.flatnonzero(np.array([*moves]) == "."))] for moves in records]
    fitted, right = Config.model_validate({"recovery": True, "strategies": names}), []
    for index, name in enumerate(names):
        settings = {"data": {"path": "x"}, "recovery": {"generators": name, "opponent": "tom0"}}
        (design,) = Config.model_validate(settings).designs
        recorded = {"distinct": [(schedule, 1 / 6) for schedule in schedules]}
        histories, _ = build_world(design, design.generators[0], recorded, 0).simulate(range(400))
        fits = compute_evidence(histories, fitted.built_strategies, 0.05)
        right.append(np.argmax([fit.log_evidence for fit in fits], axis=0) == index)
    assert np.mean(right) == pytest.approx(0.61, abs=0.04)


def test_a_fitted_rule_is_played_from_her_own_counts():
    game, rule = (
        (config := Config.model_validate({"recovery": True})).built_game,
        config.named("rule"),
    )
    units = game.units(game.take_trials(block_of([0, 1] * 100, [0] * 200)).frame)
    values = {"cue": [1.0], "pooled": [1.0], "prior_count": [1.0]}
    counts, owners = counts_of(units, rule, {key: np.array(one) for key, one in values.items()})
    recorded = {
        "schedules": [[(0, 50)]],
        "own": {"rule": {"weights": [1], "parameters": values}},
        "owners": {"own": owners.tolist()},
        "counts": {"rule": [counts.keys.tolist(), counts.counts.tolist()]},
    }
    study = {"parameters": "fitted", "opponent": "nash"}
    settings = {"data": {"path": "x"}, "strategies": "rule", "recovery": study}
    (design,) = Config.model_validate(settings).designs
    histories, _ = build_world(design, design.generators[0], recorded, 0).simulate(range(400))
    # She switched 199 times of 199, and each of the two cells starts with a count of 1.
    stays = np.diff(histories.actions.reshape(-1, 50)) == 0
    assert stays.mean() == pytest.approx(1 / 201, abs=0.002)


@pytest.mark.parametrize(
    ("study", "has_copies"),
    [
        ({}, True),
        ({"noise": 0.1}, False),
        ({"generators": {"strategy": "tom0", "parameters": {"temperature": 1}}}, False),
        ({"rounds": 20, "opponent": "nash"}, False),
    ],
)
def test_only_a_design_like_the_data_is_repeated_at_the_fitted_parameters(study, has_copies):
    (design,) = Config.model_validate({"data": {"path": "x"}, "recovery": study}).designs
    assert any(sample.purpose == "as_fitted" for sample in samples_of(design)) == has_copies


def test_fitted_parameters_come_from_the_players_whom_the_strategy_fits():
    histories, players = world_of(parameters="fitted").simulate(range(50))
    assert set(players.parameters["bias"]) == {1.0}
    assert schedules_in(histories) == [SHORT] * 50


def test_with_another_length_a_recorded_player_keeps_both_her_roles():
    schedules = schedules_in(world_of(rounds=7).simulate(range(900))[0])
    assert np.mean([schedule == [(0, 7)] for schedule in schedules]) == pytest.approx(
        1 / 3, abs=0.05
    )


def test_each_assumed_noise_gets_its_own_smallest_design():
    columns = ["assuming", "subjects", "rounds", "reaches_target"]
    rows = [
        ("quiet", 10, 20, True),
        ("quiet", 20, 20, True),
        ("noisy", 10, 20, False),
        ("noisy", 20, 20, True),
    ]
    power = pd.DataFrame(rows, columns=columns).assign(question="leader", power=0.9)
    assert mark_smallest(power)["is_smallest"].tolist() == [True, False, False, True]


def test_opponents_react_to_the_simulated_player():
    follower = {"strategy": "other_regarding", "parameters": {"reply_rate": 1}}
    histories, _ = world_of(opponent=follower, rounds=30, role="mismatcher").simulate(range(1))
    assert histories.observed[1:].tolist() == histories.actions[:-1].tolist()


def test_a_mix_has_equal_parts_and_noise_replaces_moves_at_its_rate():
    mix = {"mix": [{"strategy": "biased", "parameters": {"bias": bias}} for bias in (0, 1, 1, 1)]}
    histories, _ = world_of(opponent=mix, rounds=20, parameters={"bias": 1}, noise=0.2).simulate(
        range(2000)
    )
    assert set(histories.observed.reshape(-1, 20).mean(axis=1)) == {0, 1}
    assert histories.observed.mean() == pytest.approx(0.25, abs=0.03)
    assert histories.actions.mean() == pytest.approx(0.1, abs=0.005)


@given(st.integers(0, 19), st.integers(1, 9))
def test_a_batch_of_players_is_a_slice_of_the_whole(first, count):
    world = world_of("tom2")
    part = world.simulate(range(first, first + count))[0]
    whole = world.simulate(range(30))[0].units(first, first + count)
    for field in ("block_starts", "block_seats", "actions", "observed"):
        np.testing.assert_array_equal(getattr(part, field), getattr(whole, field))


spans = st.tuples(st.integers(0, 30), st.integers(1, 12)).map(lambda two: range(two[0], sum(two)))


@given(st.lists(spans, max_size=5), spans)
def test_the_store_knows_exactly_which_players_it_lacks(tmp_path_factory, stored, wanted):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("store"))
        series = Series("key")
        for players in stored:
            series.write(players, {"player": np.array(players)})
        gaps = series.absent(wanted)
        assert [one for gap in gaps for one in gap] == sorted(set(wanted).difference(*stored))
        for players in gaps:
            series.write(players, {"player": np.array(players)})
        assert series.read(wanted)["player"].tolist() == list(wanted)


def test_for_players_from_the_priors_stated_probability_and_accuracy_agree():
    card, fitted = Scorecard(9, 9), Config.model_validate({"recovery": True}).built_strategies
    for index, name in enumerate(NINE):
        histories, _ = world_of(name, NINE, opponent="nash", rounds=30).simulate(range(600))
        evidence = np.column_stack(
            [fit.log_evidence for fit in compute_evidence(histories, fitted, 0.05)]
        )
        card.add(index, index, evidence, np.linspace(0, 0.999, 600))
    assert card.stated.sum() / 5400 == pytest.approx(np.trace(card.confusion) / 5400, abs=0.02)
    assert (np.abs(card.stated - card.right) <= 2 * np.sqrt(card.players)).all()


def test_tied_strategies_win_equally_often():
    winners = best_strategies(np.tile([-1.0, -3.0, -1.0], (100, 1)), np.arange(100) / 100)
    assert np.bincount(winners).tolist() == [50, 0, 50]


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_intervals_of_shares_are_clopper_and_pearsons(hits):
    expected = stats.binomtest(hits, 20).proportion_ci(0.9)
    assert list(proportion("share", hits, 20).values()) == pytest.approx([hits / 20, *expected])


# Every player is certain, so a study only counts them.
CERTAIN = Pool([np.array([[0.0, -99.0]]), np.array([[-99.0, 0.0]])], Selector())


def test_with_certain_players_the_frequencies_have_only_sampling_error():
    found = frequency_errors(CERTAIN, [0, 1], 10, 600, np.random.default_rng(0))
    shares, counts = (np.arange(500) + 0.5) / 500, np.arange(11)[:, None]
    errors = stats.binom.pmf(counts, 10, shares) * np.abs((counts + 1) / 12 - shares)
    assert found["mean_absolute_error"][0] == pytest.approx(errors.sum(axis=0).mean(), abs=0.01)
    assert found["coverage"][0] == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize("question", ["leader", "theory_of_mind", "groups"])
def test_with_certain_players_power_and_false_alarms_are_binomial_sums(question):
    size, counts = 16, np.arange(17)
    posterior = stats.beta(1 + counts, 1 + size - counts)

    def chances(share):
        return stats.binom.pmf(counts, size, share)

    def marginal(hits, total):
        return 1 / ((total + 1) * stats.binom.pmf(hits, total, 0.5) * 2.0**total)

    if question == "leader":
        risk = 1 / (1 + marginal(counts, size) * 2.0**size)
        expected = [
            chances(share) @ (posterior.sf(0.5) * (1 - risk) + risk / 2 > 0.95)
            for share in (0.8, 0.5)
        ]
    elif question == "theory_of_mind":
        expected = [chances(share) @ (posterior.ppf(0.05) > 0.57) for share in (0.8, 0)]
    else:
        apart = np.outer(marginal(counts, size), marginal(counts, size))
        differ = apart / marginal(counts[:, None] + counts, 2 * size) > 19
        expected = [chances(0.8) @ differ @ chances(share) for share in (0.3, 0.8)]
    expectation = Expectation(
        np.array([0.2, 0.8]), np.array([0.7, 0.3]), 1, 0, np.arange(2), 1, 0.57
    )
    found = count_yeses(CERTAIN, question, expectation, size, 500, np.random.default_rng(0))
    assert np.array(found) / 500 == pytest.approx(expected, abs=0.07)
