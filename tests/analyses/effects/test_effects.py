"""`tomfit.effects`, on simulated players whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from making import ROOT
from scipy import optimize, stats
from scipy.special import expit

import tomfit

FEW = ["nash", "tom0", "tom1"]


def played(people, strategy="tom1", rounds=80, game="matching_pennies", parameters=None, seed=0):
    """Give each row of people her rounds. Her parameters are the named columns."""
    names = parameters or ["learning_speed", "temperature"]
    values = people.filter(names).to_dict("list")
    trials = tomfit.simulate(strategy, "nash", rounds, len(people), seed, game, parameters=values)
    who = people.iloc[trials["subject"] - 1].reset_index(drop=True)
    return who.join(trials[["round", "role", "action", "opponent_action"]])


def people_of(count, **columns):
    return pd.DataFrame({"subject": range(count), **columns})


def by_outcome(trials, by, strategy="tom1", **options):
    found = tomfit.effects(trials, by, strategy, **{"strategies": FEW} | options)
    return found.set_index("outcome")


@pytest.fixture(scope="module")
def slow_and_fast():
    speeds = np.repeat([0.3, 0.55], 30) + np.tile(np.linspace(-0.15, 0.15, 30), 2)
    people = people_of(60, group=np.repeat([1, 2], 30), learning_speed=speeds, temperature=0.2)
    return played(people)


def test_a_difference_is_the_later_level_less_the_first_on_the_parameters_scale(slow_and_fast):
    found = by_outcome(slow_and_fast, "group")
    speed, temperature = found.loc["learning_speed"], found.loc["temperature"]
    assert speed[["term", "level", "reference", "subjects"]].tolist() == ["group", "2", "1", 60]
    assert speed["effect"] == pytest.approx(0.25, abs=0.04)
    assert 0.1 < speed["lower"] < 0.25 < speed["upper"] < 0.4
    assert temperature["lower"] < 0 < temperature["upper"]
    assert speed["converged"]
    reverse = by_outcome(slow_and_fast, "group", reference={"group": 2}).loc["learning_speed"]
    assert reverse["effect"] == pytest.approx(-speed["effect"], abs=4 * speed["error"])


def test_a_number_has_its_effect_for_one_unit_whatever_the_unit(slow_and_fast):
    trials = slow_and_fast.assign(years=2 * slow_and_fast["group"] + 3)
    years = by_outcome(trials, "years")["effect"]
    months = by_outcome(trials.assign(months=12 * trials["years"]), "months")["effect"]
    assert years["learning_speed"] == pytest.approx(0.25 / 2, abs=0.02)
    as_levels = by_outcome(trials, "years", reference={"years": 5}).loc["learning_speed"]
    assert as_levels["effect"] == pytest.approx(2 * years["learning_speed"], abs=0.006)
    assert (12 * months).tolist() == pytest.approx(years.tolist(), abs=0.003)


def test_each_player_is_nearer_her_truth_under_the_group_than_alone(slow_and_fast):
    truth = slow_and_fast.groupby("subject")["temperature"].first().to_numpy()
    own = by_outcome(slow_and_fast, "group", table="player_estimates").loc["temperature"]
    alone = tomfit.fit_parameters(slow_and_fast, strategies="tom1")
    alone = alone.query("parameter == 'temperature'")
    assert own["subject"].tolist() == [str(subject) for subject in range(60)]
    assert np.abs(own["mean"] - truth).mean() < np.abs(alone["mean"] - truth).mean() / 2


def test_noise_fools_a_t_test_on_the_means_but_not_the_effect():
    temperatures = np.repeat([0.3, 1], 45)
    people = people_of(90, group=temperatures, learning_speed=0.8, temperature=temperatures)
    trials = played(people, "tom2", rounds=60)
    means = tomfit.fit_parameters(trials, strategies="tom2").query("parameter == 'learning_speed'")
    assert stats.ttest_ind(*means["mean"].to_numpy().reshape(2, -1)).pvalue < 0.05
    found = by_outcome(trials, "group", "tom2")
    assert found.loc["learning_speed", "lower"] < 0 < found.loc["learning_speed", "upper"]
    assert found.loc["temperature", "effect"] == pytest.approx(0.7, abs=0.25)


def test_a_subject_in_two_conditions_is_one_person():
    speeds = np.linspace(0.1, 0.7, 24).repeat(2) + np.tile([0, 0.1], 24)
    people = people_of(48, condition=["a", "b"] * 24, learning_speed=speeds, temperature=0.1)
    trials = played(people, rounds=150)
    strangers = by_outcome(trials, "condition").loc["learning_speed"]
    same = by_outcome(trials.assign(subject=trials["subject"] // 2), "condition")
    same = same.loc["learning_speed"]
    assert (same["subjects"], strangers["subjects"]) == (24, 48)
    assert 0.05 < same["lower"] < 0.1 < same["upper"]
    assert same["upper"] - same["lower"] < (strangers["upper"] - strangers["lower"]) / 2


def test_a_group_effect_that_is_only_age_goes_once_it_is_adjusted():
    ages = np.concatenate([np.linspace(3, 7, 30), np.linspace(5, 9, 30)])
    groups = np.repeat(["a", "b"], 30)
    people = people_of(60, age=ages, group=groups, learning_speed=0.08 * ages, temperature=0.15)
    trials = played(people)
    assert by_outcome(trials, "group").loc["learning_speed", "effect"] > 0.1
    found = by_outcome(trials, ["group", "age"]).loc["learning_speed"].set_index("term")
    assert found.loc["group", "effect"] == pytest.approx(0, abs=0.06)
    assert found.loc["age", "effect"] == pytest.approx(0.08, abs=0.015)
    assert list(found.loc["group", "adjusted_for"]) == ["age"]


def test_random_players_are_doubtful_and_do_not_pass_for_slow_learners(slow_and_fast):
    coins = played(people_of(80, group=2)[60:], "nash")
    found = by_outcome(pd.concat([slow_and_fast, coins]), "group").loc["learning_speed"]
    assert found["effect"] == pytest.approx(0.25, abs=0.04)
    assert found["guessing"] == pytest.approx(20 / 80, abs=0.04)
    evidence = tomfit.fit(pd.concat([slow_and_fast, coins]), strategies=FEW)
    scores = evidence["log_evidence"].to_numpy().reshape(-1, 3)
    assert found["doubtful"] == (scores.max(axis=1) - scores[:, 2] > np.log(3)).sum() > 5


def test_a_group_that_only_guesses_is_not_called_slow(slow_and_fast):
    coins = played(people_of(90, group=2)[60:], "nash")
    trials = pd.concat([slow_and_fast[slow_and_fast["group"] == 1], coins])
    found = by_outcome(trials, "group").loc["learning_speed"]
    assert found["lower"] < 0 < found["upper"]


def test_a_strategy_with_discrete_parameters_competes_fairly_with_chance():
    people = people_of(40, group=["a", "b"] * 20, learning_speed=0.5, temperature=0.15)
    coins = people.loc[20:, ["subject", "group"]]
    trials = pd.concat([played(people[:20], "pattern"), played(coins, "nash")])
    found = by_outcome(trials, "group", "pattern", strategies="nash")
    assert found["guessing"].iloc[0] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("strategy", "game", "values", "fixed"),
    [
        ("self_regarding", "matching_pennies", {"repeat_rate": (0.6, 0.85)}, {}),
        ("biased", "rock_paper_scissors", {"bias_paper": (0.1, 0.35)}, {"bias_rock": 0.55}),
        ("bayes_tom0", "matching_pennies", {"bias": (-0.5, 1)}, {"log_temperature": -1}),
        ("pattern", "matching_pennies", {"temperature": (0.15, 0.4)}, {"learning_speed": 0.5}),
        (
            ROOT / "config/examples/regret_matching.py",
            "matching_pennies",
            {"memory": (0.3, 0.7)},
            {"temperature": 0.2},
        ),
    ],
    ids=["ends", "simplex", "normal prior", "discrete parameters", "own"],
)
def test_any_strategy_with_continuous_parameters_has_effects(strategy, game, values, fixed):
    ((name, (first, second)),) = values.items()
    columns = {name: np.repeat([first, second], 15), **fixed}
    people = people_of(30, group=np.repeat(["a", "b"], 15), **columns)
    trials = played(people, strategy, 120, game, [*columns])
    found = by_outcome(trials, "group", strategy, game=game, strategies=["nash"]).loc[name]
    assert found["effect"] == pytest.approx(second - first, rel=0.35)
    assert found["lower"] > 0


def test_the_tiger_task_has_effects_that_know_its_pairs():
    def pairs(half_width, seed):
        values = {"slope": 30, "centre": 0.5, "half_width": half_width}
        steps = tomfit.tiger.simulate(
            "bayes", rounds=60, pairs=5, seed=seed, parameters=values, partner_parameters=values
        )
        names = {key: steps[key].astype(str) + f"_{seed}" for key in ("subject", "pair")}
        return steps.assign(group=half_width, **names)

    steps = pd.concat([pairs(0.3, 0), pairs(0.42, 1)])
    found = by_outcome(steps, "group", "bayes", game="tiger", strategies="bayes").loc["half_width"]
    assert found["effect"] == pytest.approx(0.12, abs=0.025)
    assert (found["subjects"], found["pairs"]) == (20, 10)


@pytest.fixture(scope="module")
def children():
    """Return the trials, and the children's ages and true use of theory of mind."""
    random = np.random.default_rng(0)
    people = people_of(100, age=random.uniform(3, 9, 100), learning_speed=0.5, temperature=0.1)
    reasons = random.random(100) < expit(0.7 * (people["age"] - 6))
    trials = pd.concat([played(people[reasons]), played(people[~reasons], "tom0")])
    return trials, people["age"].to_numpy(), reasons.to_numpy()


def test_the_effect_of_age_on_clear_players_is_that_of_a_plain_logistic_regression(children):
    trials, ages, reasons = children

    def misfit(line):
        return -stats.bernoulli.logpmf(reasons, expit(line[0] + line[1] * (ages - 6))).sum()

    slope = optimize.minimize(misfit, [0, 0]).x[1]
    found = by_outcome(trials, "age", None).loc["theory_of_mind"]
    assert found["effect"] == pytest.approx(slope, abs=0.04)
    assert 0 < found["lower"] < slope < found["upper"]


def test_a_noisier_group_of_reasoners_is_not_denied_theory_of_mind():
    temperatures = np.repeat([0.2, 1], 80)
    people = people_of(160, group=temperatures, learning_speed=0.5, temperature=temperatures)
    coins = people_of(200, group=np.tile([0.2, 1], 100))[160:]
    trials = pd.concat([played(people), played(coins, "nash")])
    noisy = tomfit.bms(tomfit.fit(trials.query("group == 1"), strategies=FEW), "learned")
    assert noisy.table.loc["tom1", "frequency"] < 0.75
    # One-sided: its random players can pass for noisy reasoners, which docs/effects.md measures.
    assert by_outcome(trials, "group", None).iloc[0]["upper"] > 0


def test_shuffled_ages_have_no_effect(children):
    trials, ages, _ = children
    shuffled = np.random.default_rng(0).permutation(ages)[trials["subject"]]
    found = by_outcome(trials.assign(age=shuffled), "age", None).iloc[0]
    assert found["lower"] < 0 < found["upper"]


def test_a_subject_without_a_value_is_left_out_by_name(children):
    trials = children[0].assign(age=lambda rows: rows["age"].mask(rows["subject"] == 7))
    with pytest.warns(tomfit.TomfitWarning, match="age leave out each subject .*: 7"):
        found = by_outcome(trials, "age", None).iloc[0]
    without = by_outcome(trials[trials["subject"] != 7], "age", None).iloc[0]
    assert (list(found["left_out"]), found["subjects"]) == (["7"], 99)
    assert found["effect"] == without["effect"]


def test_the_order_of_the_rows_changes_nothing(slow_and_fast):
    found = by_outcome(slow_and_fast.sample(frac=1, random_state=0), "group")
    pd.testing.assert_frame_equal(found, by_outcome(slow_and_fast, "group"))


def test_partners_who_are_alike_widen_the_interval():
    speeds = np.tile(np.linspace(0.2, 0.8, 15), 2)
    values = {"learning_speed": speeds, "temperature": 0.15}
    hers = tomfit.simulate("tom1", "tom1", 150, 30, parameters=values, opponent_parameters=values)
    hers = hers.assign(pair=hers["subject"], group=hers["subject"] > 15)
    moves = {"action": hers["opponent_action"], "opponent_action": hers["action"]}
    both = pd.concat([hers, hers.assign(subject=-hers["subject"], role="mismatcher", **moves)])
    known, hidden = (
        by_outcome(both.drop(columns=column), "group").loc["learning_speed"]
        for column in ("opponent_action", "pair")
    )
    # Their speeds are the same, but the errors in estimating them are not.
    assert 1.2 < known["widening"] < np.sqrt(2)
    widths = [row["upper"] - row["lower"] for row in (known, hidden)]
    assert widths[0] / widths[1] == pytest.approx(known["widening"])
    assert np.isnan(hidden["widening"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "iq"}, 'there is no column "iq"'),
        ({"by": "round"}, "A covariate has one value for a subject"),
        ({"by": []}, "by: "),
        ({"by": "group", "strategies": ["nash", "tom0"]}, "none of these have it"),
        ({"by": "group", "strategy": "rule"}, "no free, continuous parameter"),
        ({"by": "group", "table": "players"}, "There is no table"),
    ],
)
def test_bad_arguments_are_explained(slow_and_fast, options, message):
    with pytest.raises(tomfit.TomfitError, match=message):
        tomfit.effects(slow_and_fast, **options)
