"""The order in which blocks were played is known, or the trials are refused."""

import pandas as pd
import pytest
from making import block_of
from studies import in_process, write_study

import tomfit
from tomfit import TomfitError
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
    assert "  mid, hard, easy (1 subject)" in in_process("check", config)
    assert from_table(tomfit.read_trials(config)[::-1]) == COUNTERBALANCED


def test_an_order_that_nothing_needs_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(Models, "needs_block_order", False)
    trials = played(COUNTERBALANCED).assign(block_order="AB")
    assert from_file(tmp_path, trials) == {name: ["easy", "hard", "mid"] for name in "ab"}
