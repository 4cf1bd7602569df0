"""The verdict, and the words for the best challenger."""

import numpy as np
import pandas as pd
import pytest
from making import NINE, block_of
from scipy import stats

import tomfit
from tomfit.analyses.adequacy.verdicts import judge
from tomfit.analyses.group import GroupSettings

CHALLENGERS = ["rule", "pattern", "recency", "q_learning", "win_stay_lose_shift"]
BOTS = {
    "prev_move_positive": "she moves one up",
    "prev_move_negative": "she moves one down",
    "opponent_prev_move_nil": "she copies the other's last move",
    "win_nil_lose_positive": "after a loss she moves one up",
    "win_positive_lose_negative": "after a loss she moves one down",
    "outcome_transition_dual_dependency": "a fixed rule on both",
}


def certain(**counts):
    """Return evidence that leaves no doubt about anyone."""
    names = NINE + CHALLENGERS
    rows = [np.where(np.array(names) == name, 0.0, -99.0) for name in counts]
    return pd.DataFrame(np.repeat(rows, list(counts.values()), axis=0), columns=names)


@pytest.mark.parametrize(
    ("outside", "verdict"), [(0, "adequate"), (4, "adequate"), (10, "unclear"), (15, "inadequate")]
)
def test_with_certain_players_the_challengers_share_has_a_beta_distribution(outside, verdict):
    matrix = certain(tom1=40 - outside, recency=outside)
    # Without the challengers, they would all be taken for tom2.
    matrix["tom2"] = -50.0
    row = judge(matrix, GroupSettings.model_validate({})).row
    assert row["verdict"] == verdict
    share = stats.beta(1 + outside, 41 - outside)
    found = [row["outside"], row["outside_lower"], row["outside_upper"]]
    assert found == pytest.approx([share.mean(), *share.interval(0.9)], abs=0.01)
    # With few strategies in use the learned count is small, and hardly moves these.
    assert row["theory_of_mind"] == pytest.approx(1 - outside / 40, abs=0.02)
    assert row["theory_of_mind_unchecked"] == pytest.approx(1, abs=0.02)


def test_neither_the_prior_count_nor_families_of_her_own_move_the_verdict():
    matrix = certain(nash=30, tom1=10)
    bms = {"prior": 1000.0, "families": {"simple": NINE[:4], "learning": NINE[4:]}}
    assert judge(matrix, GroupSettings.model_validate({"bms": bms})).row["verdict"] == "adequate"


def test_a_challenger_that_she_fitted_counts_as_hers():
    trials = tomfit.simulate("win_stay_lose_shift", "nash", 100, 20)
    found = [
        tomfit.adequacy(trials, strategies=["nash", *further]).iloc[0]
        for further in ([], ["win_stay_lose_shift"], CHALLENGERS)
    ]
    assert [row["verdict"] == "inadequate" for row in found] == [True, False, False]
    assert pd.isna(found[0]["theory_of_mind"])
    assert (found[2]["outside"], pd.isna(found[2]["best_challenger"])) == (0, True)


def test_her_own_file_of_a_challengers_name_neither_replaces_nor_constrains_it(tmp_path):
    (tmp_path / "recency.py").write_text(
        "import numpy as np\n"
        "PARAMETERS = {'learning_rate': {'uniform': [0, 1]}}\n"
        "def start(seat, parameters, lanes): return {'values': np.zeros((2, lanes))}\n"
        "def value(state, seat, parameters): return state['values']\n"
        "def learn(state, seat, parameters, action, other): return state\n"
    )
    avoiding = {"learning_speed": 0.3, "own_weight": -4, "reply_weight": 0}
    trials = tomfit.simulate("recency", "nash", 150, 10, parameters=avoiding)
    priors = {"learning_rate": {"uniform": [-5, 5]}}
    row = tomfit.adequacy(trials, strategies=[tmp_path / "recency.py"], priors=priors).iloc[0]
    assert (row["verdict"], row["best_challenger"]) == ("inadequate", "built_in_recency")


def test_coin_flippers_are_given_no_habit():
    row = tomfit.adequacy(tomfit.simulate("nash", "nash", 100, 30), strategies=["tom0"]).iloc[0]
    assert row["description"] == "she plays close to chance"


@pytest.mark.parametrize(("stay", "words"), [(0.9, "stays after 9"), (0.1, "two rates of her own")])
def test_mean_rates_are_quoted_only_where_most_followers_share_them(stay, words):
    rates = {"win_stay": [0.95, stay] * 6, "lose_shift": 0.5}
    trials = tomfit.simulate("win_stay_lose_shift", "nash", 300, 12, parameters=rates)
    assert words in tomfit.adequacy(trials, strategies=["nash"])["description"].item()


def test_one_true_reasoner_is_given_no_habit():
    trials = tomfit.simulate("tom1", "nash", 100, 1, parameters={"temperature": 0.2})
    row = tomfit.adequacy(trials).iloc[0]
    assert (row["verdict"], pd.isna(row["description"])) == ("unclear", True)


def test_true_reasoners_keep_their_theory_of_mind():
    row = tomfit.adequacy(tomfit.simulate("tom2", "tom1", 120, 40)).iloc[0]
    assert row["verdict"] == "adequate"
    assert row["theory_of_mind"] > 0.8
    assert pd.isna(row["description"])


def test_repeating_the_move_of_two_rounds_ago_is_named_and_not_taken_for_theory_of_mind():
    random = np.random.default_rng(0)
    slips = random.random((20, 60, 2)) > 0.8
    moves = (slips.cumsum(axis=1) + random.integers(2, size=(20, 1, 2))).reshape(20, -1) % 2
    trials = pd.concat(
        block_of(hers, random.integers(2, size=120), subject=subject)
        for subject, hers in enumerate(moves)
    )
    row = tomfit.adequacy(trials).iloc[0]
    assert row["verdict"] == "inadequate"
    assert row["theory_of_mind"] < 0.15
    share = (moves[:, 2:] == moves[:, :-2]).mean()
    assert f"she repeats her move of two rounds ago ({share:.0%} of the time)" in row["description"]


def test_of_the_logged_bots_only_the_other_regarding_one_is_adequate(public_data):
    rounds = pd.read_csv(public_data / "rps_bots" / "rounds.csv", na_values="none")
    rounds = rounds[rounds.groupby("bot")["participant"].rank("dense") <= 12].query("round <= 100")
    names = {"participant": "subject", "bot": "group", "bot_move": "action"}
    trials = rounds.rename(columns=names | {"human_move": "opponent_action"}).assign(role="row")
    found = tomfit.adequacy(trials, "rock_paper_scissors").set_index("group")
    expected = dict.fromkeys(BOTS, "inadequate") | {"opponent_prev_move_positive": "adequate"}
    assert found["verdict"].to_dict() == expected
    assert (found["theory_of_mind"] < 0.15).all()
    for bot, words in BOTS.items():
        assert words in found.loc[bot, "description"]


def test_it_does_not_apply_to_the_tiger_task():
    with pytest.raises(tomfit.TomfitError, match=r"does not apply.*\n.*predictive check"):
        tomfit.adequacy(tomfit.tiger.simulate("bayes", rounds=5, pairs=1), "tiger")
