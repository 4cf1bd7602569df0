"""Covariates and pairs, as they are read from people's files."""

import pytest
from studies import in_process, run_of, write_study

from tomfit import TomfitError
from tomfit.config.study import load_study

HEADER = "subject,condition,round,role,action,opponent_action,Age,score,note"


def table(ages, scores="1 5 2 2 9", separator=","):
    """Five subjects have two rounds in each of two conditions. An age may list those four cells."""
    rows = [HEADER.split(",")]
    for subject, age, score in zip("abcde", ages.split(), scores.split(), strict=True):
        cells = [cell.replace("_", "") for cell in age.split("|")] * 4
        places = [("x", "1"), ("x", "2"), ("y", "1"), ("y", "2")]
        for place, cell in zip(places, cells, strict=False):
            rows.append([subject, *place, "matcher", "0", "1", cell, score, "a secret"])
    return "".join(separator.join(row) + "\n" for row in rows)


def study_of(folder, text, by="age", **question):
    return write_study(folder, text, effects={"by": by, **question}, recovery=False)


def read(folder, text, by="age"):
    return load_study(study_of(folder, text, by)).trials


@pytest.mark.parametrize(
    ("ages", "separator"),
    [
        ("3.5 4 5 6 7", ","),
        ("3,5 4 5,0 6 7", ";"),
        ("3.5|3.50 4|4.0 5 6 7", ","),
        ("3.5|_|_|_ _|4|NA|n/a 5 6 7", ","),
    ],
)
def test_an_age_is_the_same_however_it_is_written(tmp_path, ages, separator):
    trials = read(tmp_path, table(ages, separator=separator))
    assert trials.covariates["age"].tolist() == [3.5, 3.5, 4, 4, 5, 5, 6, 6, 7, 7]
    assert trials.notes == []


def test_levels_that_differ_only_in_case_are_one(tmp_path):
    trials = read(tmp_path, table("old Old old young _"))
    assert trials.covariates["age"].value_counts().to_dict() == {"old": 6, "young": 2}
    assert "Old = old" in trials.notes[0]


def test_an_accent_is_the_same_as_windows_and_as_macos_store_it(tmp_path):
    joined, apart = "\u00e9", "e\u0301"
    text = table(f"{joined} {joined}|{apart} {apart} x x").replace("Age", apart)
    levels = read(tmp_path, text, by=joined).covariates[joined]
    assert sorted(levels.value_counts()) == [4, 6]
    config = write_study(tmp_path, text, {"drop": {joined: joined}})
    assert set(load_study(config).trials.frame["subject"]) == {"d", "e"}


@pytest.mark.parametrize(
    ("ages", "note"),
    [
        ("3|3|4|4 4 5 6 7", '"age" changes between the conditions of: a.'),
        ("20 40 50 75 -99", '"age" is -99 for subject "e", apart from the other values.'),
        ("20 40 50 75 99", '"age" is 99 for subject "e"'),
        ("0 0 0 1 -9", '"age" is -9 for subject "e"'),
        ("none none none 1 1", '"age" mixes numbers and text'),
    ],
)
def test_suspicious_values_are_named(tmp_path, ages, note):
    assert note in " ".join(read(tmp_path, table(ages)).notes)


@pytest.mark.parametrize(
    ("ages", "question", "message"),
    [
        ("3|4 4 5 6 7", {}, r'line 3, column "Age": subject "a" has 4 here, but 3 .*line 2'),
        ("3 4 5y 6 7", {}, r'line 10, column "Age": "5y" is not a number'),
        ("3 4 inf 6 7", {}, r'line 10, column "Age": "inf" is not finite'),
        ("4 4 4 4 _", {}, r'effects.by: "age" is constant'),
        ("_ _ _ _ _", {}, "No subject has a value of age"),
        ("3 4 5 6 7", {"by": "scores"}, 'no column "scores". Did you mean "score"'),
        ("3 4 5 6 7", {"by": "group"}, '"group" is constant'),
        ("3 4 5 6 7", {"by": ["age", "age"]}, "listed twice"),
        ("12 60 24 24 108", {"by": ["age", "condition", "score"]}, '"age", "score" are collinear'),
        ("p q r s t", {}, "5 subjects are too few"),
        ("p q p q p", {"reference": {"age": "z"}}, 'no level "z"'),
        ("3 4 5 6 7", {"reference": {"age": 3}}, "too few for the 5 coefficients"),
        ("3 3 4 ? unknown", {}, '"[?]" is not a number'),
        ("0.3 0.3 0.3 0.3 0.30000000000000004", {}, "is constant"),
        ("3 4 5 6 7", {"strategy": "nash"}, "nash has no free, continuous parameter"),
        ("3 4 5 6 7", {"strategy": "tom7"}, "not among the strategies"),
    ],
)
def test_what_cannot_be_estimated_is_refused_before_any_fit(tmp_path, ages, question, message):
    config = study_of(tmp_path, table(ages), **question)
    with pytest.raises(TomfitError, match=message):
        load_study(config)


def test_check_shows_the_covariates_as_read(tmp_path):
    printed = in_process("check", study_of(tmp_path, table("3 4 _ 6 7.5"), ["age", "condition"]))
    assert "age: numbers from 3 to 7.5; absent for c." in printed
    assert "condition: the levels x, y." in printed


def test_only_the_effects_depend_on_a_covariate_and_no_other_column_is_kept(tmp_path):
    first = run_of(study_of(tmp_path, table("3 4 5 6 7")))
    for config in ("3 4 5 6 8", "age"), ("3 4 5 6 7", "score"):
        second = run_of(study_of(tmp_path, table(config[0]), config[1]))
        changed = {name for name, key in first.keys.items() if second.keys[name] != key}
        assert changed == {"effects", "report"}
        assert second.workloads == first.workloads
    assert "secret" not in first.model_dump_json()
    assert first.covariates["columns"] == ["age"]


def test_partners_and_their_partners_belong_together_unless_they_are_dropped(tmp_path):
    meetings = [("a", "b"), ("c", "d"), ("b", "e"), ("f", "bot"), ("g", "bot")]
    rows = [
        f"{subject},{pair},{pair},1,{role},0"
        for pair, both in enumerate(meetings)
        for subject, role in zip(both, ("matcher", "mismatcher"), strict=True)
    ]
    text = "\n".join(["subject,pair,block,round,role,action", *rows])
    config = write_study(tmp_path, text, {"drop": {"subject": "bot"}})
    assert load_study(config).trials.pairs == dict(
        zip("abcdefg", [0, 0, 1, 1, 0, 2, 3], strict=True)
    )
