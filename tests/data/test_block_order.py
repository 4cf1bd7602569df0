"""The order in which blocks were played is known, or the trials are refused."""

import pandas as pd
import pytest
from making import block_of
from studies import in_process, run_of, write_study

import tomfit
from tomfit import TomfitError, TomfitWarning
from tomfit.config.study import load_study
from tomfit.study.arguments import checked_trials
from tomfit.study.models import Models

COUNTERBALANCED = {"a": ["hard", "easy", "mid"], "b": ["mid", "hard", "easy"]}


@pytest.fixture(autouse=True)
def _order_is_needed(monkeypatch):
    monkeypatch.setattr(Models, "needs_block_order", True)


def played(orders):
    """Three rounds in each block. `place` and `trial` know the order, but tomfit is not told."""
    blocks = [
        block_of([0, 1, 1], [1, 1, 0], subject=subject, block=name).assign(place=place)
        for subject, names in orders.items()
        for place, name in enumerate(names, 1)
    ]
    trials = pd.concat(blocks, ignore_index=True)
    return trials.assign(trial=3 * trials["place"] - 3 + trials["round"])


def orders_in(trials):
    firsts = trials.drop_duplicates(["subject", "block"]).astype(str)
    return firsts.groupby("subject")["block"].agg(list).to_dict()


def from_file(folder, trials, **data):
    return orders_in(load_study(write_study(folder, trials, data)).trials.frame)


def from_table(trials):
    return orders_in(checked_trials(trials, ["subject"], Models()).frame)


@pytest.mark.parametrize(
    "columns",
    [{"round": "trial"}, {"block_order": "place"}, {"block_order": "trial"}],
    ids=["rounds run on", "places", "a count of trials"],
)
def test_each_subject_gets_her_own_order_whatever_the_order_of_rows(tmp_path, columns):
    trials = played(COUNTERBALANCED).sample(frac=1, random_state=0)
    assert from_file(tmp_path, trials, columns=columns) == COUNTERBALANCED
    ((key, heading),) = columns.items()
    assert from_table(trials.assign(**{key: trials[heading]})) == COUNTERBALANCED


@pytest.mark.parametrize("names", [["2", "9", "10"], ["run-2", "Run 09", "run_10"]])
def test_numbered_blocks_follow_their_numbers(names):
    assert from_table(played({"a": names})[::-1]) == {"a": names}


@pytest.mark.parametrize("names", [["a", "b"], ["bot1", "bot2"], ["1", "01"], ["run1", "game2"]])
def test_other_names_settle_nothing(tmp_path, names):
    with pytest.raises(TomfitError, match=r'(?s)line \d, column "block": subject "a".*block_order'):
        from_file(tmp_path, played({"a": names}))
    with pytest.raises(TomfitError, match='Add a column "block_order"'):
        from_table(played({"a": names}))


def test_one_block_in_each_condition_needs_no_order():
    trials = played(COUNTERBALANCED).assign(condition=lambda rows: rows["block"], block_order="AB")
    assert from_table(trials) == {name: ["easy", "hard", "mid"] for name in "ab"}


def test_rows_give_the_order_only_where_the_user_vouches_for_them(tmp_path):
    trials = played(COUNTERBALANCED)
    assert from_file(tmp_path, trials, columns={"round": None}) == COUNTERBALANCED
    for name, rows in trials.groupby("block"):
        rows.to_csv(tmp_path / f"part_{name}.csv")
    with pytest.raises(TomfitError, match="nothing says which she played first"):
        from_file(tmp_path, trials, columns={"round": None}, path="part_*.csv")


def test_a_list_orders_everyone_and_must_name_every_block(tmp_path):
    orders = {"a": ["pre", "mid", "post"], "b": ["pre", "post"]}
    assert from_file(tmp_path, played(orders), block_order=["Pre", "mid", "post"]) == orders
    with pytest.raises(TomfitError, match=r'"mid", which is not in data\.block_order'):
        from_file(tmp_path, played(orders), block_order=["pre", "post"])
    with pytest.raises(TomfitError, match="listed twice"):
        from_file(tmp_path, played(orders), block_order=["pre", "mid", "post", "PRE"])


def test_numbers_that_the_rounds_contradict_are_refused_until_the_order_is_stated():
    trials = played({"a": [2, 1]}).assign(round=lambda rows: rows["trial"])
    with pytest.raises(TomfitError, match=r'rounds "2" came first, but by .* blocks "1" did'):
        from_table(trials)
    assert from_table(trials.assign(block_order=trials["place"])) == {"a": ["2", "1"]}
    with pytest.raises(TomfitError, match="Mend whichever is wrong"):
        from_table(trials.assign(block_order=trials["block"]))


@pytest.mark.parametrize(
    ("values", "problem"),
    [([1] * 6, "equal or overlapping"), ([1] * 3 + [None] * 3, "no value"), ("AB", "not a number")],
)
def test_a_column_that_gives_no_order_is_refused(values, problem):
    with pytest.raises(TomfitError, match=f'column "block_order": .*{problem}'):
        from_table(played({"a": [1, 2]}).assign(block_order=values))


def test_blocks_that_interleave_have_no_order(tmp_path):
    trials = played({"a": [1, 2]}).assign(round=[1, 3, 5, 2, 4, 6])
    with pytest.raises(TomfitError, match="back and forth"):
        from_table(trials)
    trials["role"] = ["matcher"] * 3 + ["mismatcher"] * 3
    with pytest.raises(TomfitError, match="back and forth"):
        from_file(tmp_path, trials, columns={"block": "role"}, block_order=[*{*trials["role"]}])


def test_partners_must_have_the_same_order(tmp_path):
    def pair(hers, his):
        trials = played({"a": hers, "b": his}).drop(columns="opponent_action").assign(pair=1)
        trials["role"] = trials["subject"].map({"a": "matcher", "b": "mismatcher"})
        return from_file(tmp_path, trials, columns={"block_order": "place"})

    assert pair([*"yx"], [*"yx"]) == {"a": [*"yx"], "b": [*"yx"]}
    with pytest.raises(TomfitError, match=r'"x" after "y", but her partner "b" .* line 8'):
        pair([*"yx"], [*"xy"])


def test_the_order_is_shown_and_reaches_a_notebook(tmp_path):
    config = write_study(tmp_path, played(COUNTERBALANCED), {"columns": {"block_order": "trial"}})
    printed = in_process("check", config)
    assert 'going by the column "trial":' in printed
    assert "  mid, hard, easy (1 subject)" in printed
    assert "mid, hard, easy (1 subject)" in run_of(config).block_order
    assert from_table(tomfit.read_trials(config)[::-1]) == COUNTERBALANCED


def test_an_order_that_nothing_needs_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(Models, "needs_block_order", False)
    trials = played(COUNTERBALANCED).assign(block_order="AB")
    assert from_file(tmp_path, trials) == {name: ["easy", "hard", "mid"] for name in "ab"}


@pytest.mark.parametrize(
    "orders",
    [{"a": [17, 4, 9], "b": [17, 4, 9]}, {"a": [1, 2, 3], "b": [3, 2, 1]}],
    ids=["partners", "counterbalanced"],
)
def test_numbers_that_the_rows_contradict_are_refused_until_an_order_is_stated(tmp_path, orders):
    trials = played(orders)
    with pytest.raises(TomfitError, match=r"(?s)line \d+.*order of the rows.*may name partners"):
        from_file(tmp_path, trials)
    with pytest.raises(TomfitError, match="may name partners"):
        from_table(trials)
    for heading, arranged in (("place", list), ("block", sorted)):
        expected = {name: [*map(str, arranged(order))] for name, order in orders.items()}
        assert from_file(tmp_path, trials, columns={"block_order": heading}) == expected


@pytest.mark.parametrize("blocks", [2, 11])
def test_counted_blocks_keep_their_order_in_sorted_shuffled_or_scattered_rows(tmp_path, blocks):
    orders = {f"s{number}": [*map(str, range(1, blocks + 1))] for number in range(40)}
    trials = played(orders).query("round < 3")
    shuffled = trials.sample(frac=1, random_state=0)
    for rows in (trials.sort_values(["block", "round"]), trials.sort_values("round"), shuffled):
        checked = checked_trials(rows, ["subject"], Models())
        assert (orders_in(checked.frame), checked.notes) == (orders, [])
    # The files' names put the blocks of every other subject backwards.
    is_early = (trials["place"] == 1) == (trials["subject"].str[1:].astype(int) % 2 == 0)
    for name, rows in trials.groupby(is_early):
        rows.to_csv(tmp_path / f"part_{name}.csv")
    assert from_file(tmp_path, trials, path="part_*.csv") == orders


@pytest.mark.parametrize("others", [[1, 2], [2, 1]], ids=["one stray", "sorted backwards"])
def test_a_lesser_disagreement_of_the_rows_is_noted(others):
    orders = {"a": [2, 1]} | dict.fromkeys("bcdefg", others)
    checked = checked_trials(played(orders), ["subject"], Models())
    assert orders_in(checked.frame) == {name: ["1", "2"] for name in orders}
    assert "the rows have them otherwise for: a" in checked.notes[0]


def test_ordered_categories_must_agree_with_the_numbers():
    trials = played({"a": [3, 1, 2]}).sort_values("round")
    with pytest.raises(TomfitError, match='by the ordered categories "3" did'):
        from_table(trials.assign(block=pd.Categorical(trials["block"], [3, 1, 2], ordered=True)))
    trials["block"] = pd.Categorical(trials["block"], ordered=True)
    assert from_table(trials) == {"a": ["1", "2", "3"]}


def test_rounds_that_merely_miss_each_other_neither_decide_nor_overrule(tmp_path):
    orders = {"a": ["first", "second"]}
    trials = played(orders).assign(round=[5, 6, 7, 1, 2, 3])
    with pytest.raises(TomfitError, match="nothing says which she played first"):
        from_table(trials)
    assert from_file(tmp_path, trials, block_order=orders["a"]) == orders
    # With practice dropped from each block they run on with gaps, as the rows bear out.
    gapped = played({"a": ["z", "y"]}).assign(round=[2, 3, 4, 6, 7, 8])
    assert from_table(gapped) == {"a": ["z", "y"]}
    # Others' rounds restart, so hers do too.
    mixed = played({"a": [1, 2], "b": [1, 2]}).assign(round=[4, 5, 6, *[1, 2, 3] * 3])
    assert from_table(mixed) == {"a": ["1", "2"], "b": ["1", "2"]}


def test_rounds_may_run_on_through_another_condition():
    trials = played({"a": [*"zyxw"]}).assign(round=range(12), condition=[*"AAABBB"] * 2)
    assert from_table(trials[::-1]) == {"a": [*"zxyw"]}


def test_joined_numbers_give_the_order_that_the_rows_bear_out(tmp_path):
    trials = played({"a": [1, 2, 3]})
    trials = trials.assign(session=(trials["place"] + 1) // 2, block=(trials["place"] + 1) % 2 + 1)
    found = from_file(tmp_path, trials, columns={"block": ["session", "block"]})
    assert found == {"a": ["1/1", "1/2", "2/1"]}
    with pytest.raises(TomfitError, match="nothing says which she played first"):
        from_file(tmp_path, trials, columns={"block": ["block", "session"]})


@pytest.mark.parametrize("block", ["block", ["block", "role"]])
def test_alternating_roles_as_conditions_miss_no_round(tmp_path, monkeypatch, block):
    roles = ["matcher", "mismatcher"] * 6
    trials = played({"a": [1, 2, 3, 4]}).assign(block=[1] * 6 + [2] * 6, role=roles)
    trials["round"] = [*range(1, 7)] * 2
    config = write_study(tmp_path, trials, {"columns": {"block": block, "condition": "role"}})
    assert load_study(config).trials.frame["round"].tolist() == [1, 2, 3] * 4
    monkeypatch.setattr(Models, "needs_block_order", False)
    assert load_study(config).trials.frame["round"].tolist() == [1, 3, 5] * 2 + [2, 4, 6] * 2


def test_read_trials_keeps_an_order_that_its_config_does_not_need(tmp_path, monkeypatch):
    def read(trials):
        with monkeypatch.context() as patch:
            patch.setattr(Models, "needs_block_order", False)
            return tomfit.read_trials(write_study(tmp_path, trials))

    orders = {"a": ["1", "2", "3"], "b": ["3", "1", "2"]}
    trials = played(orders)
    kept = read(trials.assign(block_order=trials["place"]))
    assert from_table(kept) == orders
    with pytest.warns(TomfitWarning, match="which the file does not bear out"):
        without = read(trials)
    pd.testing.assert_frame_equal(kept.drop(columns="block_order"), without)
    assert "block_order" not in read(trials.assign(block_order=trials["block"]))


def test_read_trials_keeps_a_covariate_named_block_order(tmp_path):
    trials = played({name: [1, 2] for name in "abcd"}).assign(block_order=["AB"] * 12 + ["BA"] * 12)
    data = {"columns": {"block_order": None}}
    config = write_study(tmp_path, trials, data, effects=[{"by": "block_order"}])
    with pytest.warns(TomfitWarning, match="is your covariate"):
        assert tomfit.read_trials(config)["block_order"].tolist() == trials["block_order"].tolist()


def test_init_names_the_column_only_if_it_orders_the_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(Models, "needs_block_order", False)
    monkeypatch.chdir(tmp_path)
    trials = played({"a": [1, 2, 3], "b": [3, 2, 1]}).drop(columns="trial")
    places = trials.pop("place")
    for name, values in (("places", places), ("kinds", [12] * 9 + [21] * 9)):
        trials.assign(block_order=values).to_csv("trials.csv", index=False)
        in_process("init", "trials.csv", "--out", f"{name}.yaml")
        draft = (tmp_path / f"{name}.yaml").read_text()
        assert ("block_order: block_order" in draft) == (name == "places")
