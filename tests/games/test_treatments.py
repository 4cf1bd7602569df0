"""Payoffs that differ by group, condition or block."""

import numpy as np
import pandas as pd
import pytest
from literal import influence_log_likelihood, pattern_log_likelihood, rule_log_evidence
from making import NINE, PENNIES, ROOT, TWO_BY_THREE, block_of, game_of, random_trials
from oracle import tom_log_likelihoods
from studies import in_process, run_of, write_study

import tomfit
from tomfit.analyses.adequacy.behaviour import behaviour_table
from tomfit.analyses.group import GroupSettings
from tomfit.analyses.methods import model_sentences
from tomfit.analyses.players.rounds import replayed
from tomfit.analyses.recovery.simulation.recorded import distinct_schedules, recorded_schedules
from tomfit.analyses.recovery.simulation.samples import samples_of
from tomfit.analyses.recovery.simulation.world_building import build_world
from tomfit.config.model import Config
from tomfit.config.study import load_study
from tomfit.study.fitting import fit_tables
from tomfit.tables import read_table, write_table

CASE = ROOT / "tests" / "cases" / "payoffs_by_treatment"
BOTH = ("subject", "opponent")
MATCH, DIFFER = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
# Unlike matching pennies, it has no symmetry.
SKEWED = game_of([[4, 0], [1, 2]], [[0, 3], [7, 1]])
RIVALS = ["win_stay_lose_shift", "q_learning", "fictitious_play", "ewa", "rule", "pattern"]
ALWAYS_REPLIES = {"strategy": "other_regarding", "parameters": {"reply_rate": 1}}


def varied(usual, by, **levels):
    return usual | {"payoffs_by": {by: {name: game["payoffs"] for name, game in levels.items()}}}


def match_or_differ(by="group", level="b"):
    """Both players want to match, but in this level both want to differ."""
    return {"actions": [0, 1], "payoffs": MATCH, "payoffs_by": {by: {level: DIFFER}}}


def labelled(column, *labels):
    """Each label has a subject of that name, who plays 0 and meets 0 three times."""
    blocks = (block_of([0] * 3, [0] * 3, "row", f"s{label}") for label in labels)
    parts = (block.assign(**{column: label}) for block, label in zip(blocks, labels, strict=True))
    return pd.concat(parts, ignore_index=True)


def wants_to_match(trials, game):
    predicted = tomfit.predict(trials, "other_regarding", {"reply_rate": 1}, game)
    return (predicted.query("round == 2")["probability"] == 1).tolist()


def study_evidence(path):
    study = load_study(path)
    game, strategies = study.config.built_game, study.config.built_strategies
    sides = [game.units(study.trials.frame)]
    return fit_tables(game, sides, strategies, None, with_parameters=False, cores=1)[0]


def test_the_case_gives_each_group_the_evidence_of_its_own_game():
    found = study_evidence(CASE / "study.yaml")
    low, high = (found[found["group"] == group] for group in ("low", "high"))
    pd.testing.assert_frame_equal(low, study_evidence(CASE / "clean.yaml"), check_exact=True)
    trials = pd.read_csv(CASE / "input.csv").query("group == 'high'")
    for paid, is_right in ((4.5, True), (3, False)):
        game = {"actions": ["c", "d"], "payoffs": [[paid, 0], [5, 1]]}
        alone = tomfit.fit(trials, game, tolerance=None)
        assert np.array_equal(high["log_evidence"], alone["log_evidence"]) == is_right


@pytest.mark.parametrize(
    ("by", "usual", "own", "further"),
    [
        ("group", PENNIES, SKEWED, ["influence", "bayes_tom0", "bayes_tom2"]),
        ("condition", TWO_BY_THREE, game_of([[0, 1, 1], [2, 0, 0]], [[1, 0], [0, 3], [0, 3]]), []),
    ],
)
def test_each_level_gets_the_evidence_of_fitting_it_alone(by, usual, own, further):
    trials = random_trials(usual, 1, subjects=4, longest=12)
    trials[by] = np.where(trials["subject"] < "s2", "a", "b")
    settings = {
        "strategies": [*NINE, *RIVALS, "recency", *further],
        "players": BOTH,
        "tolerance": None,
        "grid": dict.fromkeys(["learning_speed", "temperature"], 3),
    }
    together = tomfit.fit(trials, varied(usual, by, b=own), **settings)
    for level, game in (("a", usual), ("b", own)):
        alone = tomfit.fit(trials[trials[by] == level], game, **settings)
        found = together[together[by] == level]
        assert found["log_evidence"].tolist() == pytest.approx(alone["log_evidence"], abs=1e-9)


@pytest.mark.parametrize("player", BOTH)
def test_payoffs_by_block_give_the_sum_of_each_blocks_literal_likelihood(player):
    trials, games = random_trials(PENNIES, 5, subjects=1), {1: SKEWED, 2: PENNIES}
    game = {"actions": PENNIES["actions"]}
    game["payoffs_by"] = {"block": {np.int64(key): one["payoffs"] for key, one in games.items()}}
    hers = trials
    if player == "opponent":
        hers = trials.rename(columns={"action": "opponent_action", "opponent_action": "action"})
        hers["role"] = hers["role"].map({"row": "column", "column": "row"})
    speed, noise = np.array([0.4]), np.array([0.3])
    literal = {
        ("tom2", ()): lambda *block: tom_log_likelihoods(*block, 2, 0.4, noise),
        ("influence", (("influence", 0.2),)): lambda *block: influence_log_likelihood(
            *block, 0.4, 0.2, 1, 0.3
        ),
        ("pattern", (("cue", 3), ("pooled", 0))): lambda *block: pattern_log_likelihood(
            *block, 3, 0, speed, noise
        ),
    }
    for (strategy, further), of_block in literal.items():
        values = {"learning_speed": 0.4, "temperature": 0.3, **dict(further)}
        found = tomfit.predict(trials, strategy, values, game, player=player)["probability"]
        expected = np.sum([of_block(rows, games[key]) for key, rows in hers.groupby("block")])
        assert np.log(found).sum() == pytest.approx(expected)


def test_a_pooled_rule_carries_over_only_to_payoffs_that_order_the_outcomes_alike():
    def evidence(trials, game):
        fixed = {"cue": {"fixed": 3}, "pooled": {"fixed": 1}, "prior_count": {"fixed": 1}}
        return tomfit.fit(trials, game, ["rule"], priors=fixed)["log_evidence"].item()

    def cycle(win):
        return game_of(*[[[0, -1, win], [win, 0, -1], [-1, win, 0]]] * 2)

    trials = random_trials(cycle(1), 2, subjects=1).assign(role="row")
    first, second = (rows for _, rows in trials.groupby("block"))
    found = tomfit.fit(trials, varied(cycle(1), "block", **{"2": cycle(3)}), ["rule"])
    assert found["log_evidence"].item() == pytest.approx(rule_log_evidence(trials, cycle(1)))
    meeting = game_of(np.eye(3), np.eye(3))
    assert evidence(trials, varied(cycle(1), "block", **{"2": meeting})) == pytest.approx(
        evidence(first, cycle(1)) + evidence(second, meeting)
    )


@pytest.mark.parametrize(
    ("labels", "level", "expected"),
    [
        (["007", "7"], 7, [True, False]),
        (["007", "7"], "007", [False, True]),
        ([1.0, 2.0], 2, [True, False]),
        (["High", "low"], " high", [False, True]),
        (["A", "a"], "a", [True, False]),
    ],
)
def test_a_level_names_the_label_that_is_closest_to_it(labels, level, expected):
    assert wants_to_match(labelled("group", *labels), match_or_differ(level=level)) == expected


def test_a_stored_part_of_the_trials_keeps_its_payoffs(tmp_path):
    config = write_study(tmp_path, labelled("group", "007", "7"), game=match_or_differ(level="7"))
    study = load_study(config)
    game, trials = study.config.built_game, study.trials.frame
    for group, table in (("007", MATCH), ("7", DIFFER)):
        write_table(trials[trials["group"] == group], game.schema, tmp_path / "shard.parquet")
        histories = game.units(read_table(tmp_path / "shard.parquet")).histories
        assert game.seats[histories.block_seats.item()].payoffs.tolist() == table


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"payoffs_by": {"group": {"hihg": DIFFER}}}, 'group "hihg". Did you mean "high"'),
        ({"payoffs_by": {"group": {"high": DIFFER, "HIGH": MATCH}}}, "both name the group"),
        ({"payoffs_by": {"group": {7: DIFFER}}}, r"more than one group \(007, 07\)"),
        ({"payoffs_by": {"condition": {"high": DIFFER}}}, 'there is no column "condition"'),
        ({"payoffs_by": {"round": {1: DIFFER}}}, "game.payoffs_by.round: Payoffs differ by group"),
        ({"payoffs_by": {"group": {}}}, "game.payoffs_by.group: This names no group"),
        ({"payoffs_by": {"group": {"high": [[1]]}}}, "game.payoffs_by.group.high: .* 2 rows of 2"),
        ({"payoffs_by": {"group": {"high": MATCH}, "block": {1: MATCH}}}, "only one column"),
        ({"payoffs": None}, "no payoffs for the group 007, 07"),
    ],
)
def test_payoffs_that_cannot_be_placed_are_refused(changes, message):
    with pytest.raises(tomfit.TomfitError, match=message):
        tomfit.fit(labelled("group", "high", "07", "007"), match_or_differ(level="high") | changes)


def test_one_treatment_that_is_not_symmetric_makes_the_roles_necessary():
    game = varied(game_of(MATCH, MATCH), "group", b=PENNIES)
    with pytest.raises(tomfit.TomfitError, match='there is no column "role"'):
        tomfit.fit(labelled("group", "a", "b").drop(columns="role"), game)


def test_partners_cannot_play_different_games():
    trials = labelled("group", "a", "b").drop(columns="opponent_action").assign(pair=1)
    with pytest.raises(tomfit.TomfitError, match=r'"sa" \(group a\) and "sb" \(group b\)'):
        tomfit.fit(trials, match_or_differ())


def test_strategies_must_suit_every_treatment():
    flat = [[1, 1], [0, 0]]
    game = match_or_differ() | {"payoffs_by": {"group": {"b": flat}}}
    with pytest.raises(tomfit.TomfitError, match="changing her move in group b does not depend"):
        tomfit.check_strategy("influence", game)

    class Fragile:
        def start(seat, parameters, lanes):
            return {"value": np.full((2, lanes), np.nan if seat.payoffs[0, 1] else 0.0)}

        def value(state, seat, parameters):
            return state["value"]

        def learn(state, seat, parameters, action, other):
            return state

    assert tomfit.check_strategy(Fragile, "coordination")
    with pytest.raises(tomfit.TomfitError, match="NaN or infinity"):
        tomfit.check_strategy(Fragile, game)


def test_the_payoff_check_holds_each_level_to_its_own_table(tmp_path):
    def check(**changes):
        game = {"actions": ["c", "d"], "payoffs": low} | changes
        data = {"columns": {"payoff": "payoff"}}
        load_study(write_study(tmp_path, (CASE / "input.csv").read_text(), data, game=game))

    low, high = [[3, 0], [5, 1]], [[4.5, 0], [5, 1]]
    with pytest.raises(tomfit.TomfitError, match=r"give each its own in game\.payoffs_by"):
        check()
    with pytest.raises(tomfit.TomfitError, match=r"(?s)in group low, .*exchange the payoffs of"):
        check(payoffs_by={"group": {"low": high}})


def test_swapped_roles_are_found_under_payoffs_by_block(tmp_path):
    trials = pd.concat(block_of([0, 1], [0, 0], "A", block=block) for block in (1, 2))
    game = varied(PENNIES, "block", **{"2": game_of(DIFFER, MATCH)})
    data = {"columns": {"payoff": "won"}, "roles": {"A": "column"}}
    with pytest.raises(tomfit.TomfitError, match=r"data\.roles: \{A: row\}"):
        load_study(write_study(tmp_path, trials.assign(won=[1, 0, 0, 1]), data, game=game))


def test_win_rates_follow_each_blocks_payoffs(tmp_path):
    """She matches in all 3 rounds of a block in which that wins, and in 1 where it loses."""
    trials = pd.concat([block_of([0] * 3, [0] * 3, "row"), block_of([1], [1], "row", block=2)])
    game = varied(PENNIES, "block", **{"2": game_of(DIFFER, MATCH)})
    config = write_study(tmp_path, trials, game=game)
    overview = run_of(config).overview
    assert (overview["role"], overview["won"], overview["lost"]) == (["row"], [0.75], [0.25])
    assert "The blocks with payoffs of their own: 2." in in_process("check", config)


def test_editing_one_levels_payoffs_or_its_name_leaves_no_fit_in_use(tmp_path):
    def keys(game):
        config = write_study(tmp_path, labelled("group", "a", "b"), game=game, strategies="tom0")
        loads = run_of(config).all_workloads
        return {fit.key for load in loads for cohort in load.cohorts for fit in cohort.fits}

    before = keys(match_or_differ())
    assert before == keys(match_or_differ())
    assert not before & keys(match_or_differ(level="a"))
    assert not before & keys(match_or_differ() | {"payoffs_by": {"group": {"b": [[0, 2], [1, 0]]}}})


def matches_last_move(histories):
    """Say of each unit whether her second move was the other's first."""
    starts = histories.block_starts[histories.unit_starts[:-1]]
    return histories.actions[starts + 1] == histories.observed[starts]


@pytest.mark.parametrize(
    ("study", "share"),
    [
        ({"opponent": "nash"}, 1 / 4),
        ({}, 1 / 4),
        ({"rounds": 5}, 1 / 4),
        ({"rounds": 5, "role": "column"}, 1 / 4),
        ({"rounds": 5, "opponent": "nash"}, 1),
    ],
)
def test_simulated_players_meet_the_recorded_mix_of_payoffs_if_they_copy_anything(study, share):
    trials = labelled("group", *"abcd").assign(group=[*"aaa", *"b" * 9])
    settings = {"data": {"path": "x"}, "game": match_or_differ(), "strategies": "nash"}
    config = Config.model_validate(settings | {"recovery": study | {"generators": ALWAYS_REPLIES}})
    game, (design,) = config.built_game, config.designs
    histories = game.units(game.take_trials(trials).frame).histories
    recorded = {
        "distinct": distinct_schedules(game, histories),
        "schedules": recorded_schedules(game, histories),
        "other": {"nash": {"weights": [1] * 4, "parameters": {}}},
    }
    played, _ = build_world(design, design.generators[0], recorded, 0).simulate(range(1000))
    matches = matches_last_move(played)
    assert matches.mean() == pytest.approx(share, abs=0.04)
    # They are fitted under the payoffs that they played for.
    assert [played.seats[seat].payoffs[0, 0] for seat in played.block_seats] == matches.tolist()


def test_a_designs_challengers_meet_the_payoffs_of_its_other_players():
    study = {"rounds": 5, "opponent": "nash", "parameters": "fitted"}
    settings = {"data": {"path": "x"}, "game": match_or_differ(), "recovery": study}
    sample = samples_of(Config.model_validate(settings).designs[0])[-1]
    world = build_world(sample.design, sample.generator, {"schedules": [[(2, 9)]]}, 0)
    assert (sample.purpose, world.schedules) == ("challenger", ([(2, 5)],))


def test_without_data_the_usual_payoffs_are_played_and_must_exist(tmp_path):
    with pytest.warns(tomfit.TomfitWarning, match="played for game.payoffs"):
        trials = tomfit.simulate("tom1", "tom0", 9, 3, game=match_or_differ())
    assert trials.equals(tomfit.simulate("tom1", "tom0", 9, 3, game="coordination"))
    game = match_or_differ() | {"payoffs": None}
    with pytest.raises(tomfit.TomfitError, match=r"no recorded group.* Give game\.payoffs"):
        tomfit.simulate("nash", "nash", game=game)
    plan = {"question": "leader", "population": {"tom1": 1}}
    for name, section in {"recovery": {"rounds": 5, "opponent": "nash"}, "plan": plan}.items():
        with pytest.raises(tomfit.TomfitError, match=rf"{name}: .* Give game\.payoffs"):
            load_study(write_study(tmp_path, game=game, **{name: section}))


def test_replicates_and_replayed_rounds_use_each_groups_payoffs():
    """Each always replies best to the last move: she copies it in one group, and not the other."""
    others = np.random.default_rng(0).integers(2, size=40)
    trials = pd.concat(
        block_of(np.roll(others, 1) ^ flip, others, "column", group).assign(group=group)
        for flip, group in enumerate("ab")
    )
    game, names = match_or_differ(), ["other_regarding", "biased"]
    settings = GroupSettings.model_validate({"game": game, "strategies": names[:1]})
    vars(settings)["challengers"] = [settings.strategy("biased")]
    frame = settings.built_game.take_trials(trials).frame
    evidence = tomfit.fit(trials, game, names, players=BOTH)
    table = behaviour_table(frame, "subject", evidence, settings)
    # The log-odds of the best reply, which the wrong payoffs would make negative.
    weights = table.query("measure == 'other_move' and first == 1").set_index("group")
    assert (weights.loc[["a", "b"], ["observed", "predicted"]] > 2).all(axis=None)

    parameters = tomfit.fit_parameters(trials, game, names[:1], players=BOTH)
    mine, theirs = replayed(frame, evidence.query("strategy != 'biased'"), parameters, settings)
    assert (set(mine["role"]), set(theirs["role"])) == ({"column"}, {"row"})
    assert mine.query("round > 1")["probability"].min() > 0.95


def test_the_report_says_that_the_payoffs_differ():
    def said(game):
        config = Config.model_validate({"data": {"path": "x"}, "game": game})
        overview = pd.DataFrame({"group": ["a", "b"]})
        caveats = config.built_game.wording.caveats(config.built_strategies, overview)
        return " ".join([*model_sentences(config), *caveats, config.built_game.payoff_scale])

    text = said(match_or_differ() | {"payoffs_by": {"group": {"b": [[3, 0], [5, 1]]}}})
    assert "The payoffs differed by group" in text
    assert "a contrast between groups is also one between games" in text
    assert "an equilibrium under only some of the payoffs" in text
    assert text.endswith("0 to 5 in group b; 0 to 1 in any other group")
    assert "differ" not in said(match_or_differ() | {"payoffs_by": {"group": {"b": MATCH}}})
