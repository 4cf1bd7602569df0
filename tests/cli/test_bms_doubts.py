"""`tomfit bms` on tables whose columns, signs or names are not what they seem."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from making import ROOT
from studies import in_process

import tomfit
from tomfit.cli import main

CASES = ROOT / "tests" / "cases"
RANDOM = np.random.default_rng(0)
LEVEL = RANDOM.uniform(-130, -70, 12)
EVIDENCE = pd.DataFrame(
    {name: LEVEL + RANDOM.normal(0, 3, 12) for name in ("rw", "wsls", "bayes")},
    pd.Index([f"s{number}" for number in range(12)], name="subject"),
)
LONG = EVIDENCE.rename_axis(columns="model").stack().rename("score").reset_index()
FACTORS = {"log_evidence": 1, "loglik": 1, "nll": -1, "aic": -2, "bic": -2, "vba_bic": 1}
COVARIATES = {
    "accuracy": RANDOM.uniform(0.5, 0.9, 12),
    "percent_correct": RANDOM.uniform(25, 45, 12),
    "age": RANDOM.uniform(18, 40, 12),
    "mean_rt": RANDOM.uniform(0.4, 1.6, 12),
    "temperature": RANDOM.uniform(1, 9, 12),
    "bias": RANDOM.normal(0, 1, 12),
    "n_trials": np.full(12, 200),
}


@pytest.fixture
def bms(tmp_path, capsys):
    """Give the answer as JSON, or None after a refusal, and what went to stderr."""

    def call(table, *options):
        if isinstance(table, pd.DataFrame):
            table.to_csv(tmp_path / "t.csv")
            table = tmp_path / "t.csv"
        status = main(["bms", str(table), "--json", "--method", "variational", *options])
        printed = capsys.readouterr()
        return None if status else json.loads(printed.out), printed.err

    return call


def frequencies(answer):
    return {name: row["frequency"] for name, row in answer["populations"][0]["table"].items()}


def test_vbas_bic_gets_a_warning_as_bic_and_the_right_answer_as_vba_bic(bms):
    folder = CASES / "vba_bic_sign"
    assert (
        "higher is better: for that, declare the kind vba_bic"
        in (bms(folder / "input.csv", "--kind", "bic")[1])
    )
    declared, said = bms(folder / "input.csv", "--kind", "vba_bic")
    clean, _ = bms(folder / "clean.csv", "--kind", "bic")
    assert frequencies(declared) == pytest.approx(frequencies(clean))
    # Ten all but certain subjects, and a prior count of 1 for each of three models.
    assert frequencies(declared)["deep"] == pytest.approx(11 / 13, abs=0.01)
    assert not said


def test_vbas_kind_finds_the_column_named_bic(bms):
    table = LONG.rename(columns={"score": "BIC"}).assign(AIC=0)
    assert frequencies(bms(table, "--kind", "vba_bic")[0]) == frequencies(bms(EVIDENCE)[0])


@pytest.mark.parametrize(("kind", "factor"), FACTORS.items())
def test_only_the_sign_that_contradicts_the_kind_gets_a_warning(bms, kind, factor):
    assert not bms(factor * EVIDENCE, "--kind", kind)[1]
    answer, said = bms(-factor * EVIDENCE, "--kind", kind)
    assert answer
    assert "upside down" in said


def test_accuracy_does_not_win_as_a_model():
    said = in_process("bms", CASES / "bms_covariate_wins" / "cov.csv", succeeds=False)
    assert 'cov.csv: "accuracy" is no score' in said


@pytest.mark.parametrize("kind", ["log_evidence", "nll", "bic"])
@pytest.mark.parametrize("covariate", COVARIATES)
def test_a_covariate_is_named_under_any_heading_and_on_either_side(bms, covariate, kind):
    for heading in (covariate, "x"):
        table = (FACTORS[kind] * EVIDENCE).assign(**{heading: COVARIATES[covariate]})
        for layout in (table, table.T.rename_axis("model")):
            assert f'"{heading}"' in bms(layout, "--kind", kind)[1]


def test_several_covariates_are_all_named(bms):
    said = bms(EVIDENCE.assign(x=COVARIATES["age"], y=COVARIATES["percent_correct"]))[1]
    assert '"x"' in said
    assert '"y"' in said
    assert '"rw"' not in said


def test_a_covariate_that_loses_is_known_by_its_name(bms):
    table = (-2 * EVIDENCE).assign(rt=RANDOM.uniform(400, 900, 12))
    assert '"rt" was compared as a model' in bms(table, "--kind", "bic")[1]


def test_a_measure_of_the_models_is_not_silently_a_subject(bms):
    table = EVIDENCE.T.rename_axis("model").assign(fit=[0.2, 0.3, 0.25])
    assert '"fit" was counted as a subject' in bms(table)[1]


def test_a_model_may_have_a_covariates_name_in_long_form():
    table = pd.concat([LONG, pd.DataFrame({"subject": EVIDENCE.index, "model": "age"})])
    with pytest.warns(tomfit.TomfitWarning, match='"age" was compared as a model'):
        assert "age" in tomfit.bms(table.fillna(0.5), method="variational").table.index


SOUND = {
    "a much worse model": EVIDENCE.assign(poor=RANDOM.normal(-2000, 200, 12)),
    "two much worse models": EVIDENCE.assign(poor=LEVEL * 9, worse=LEVEL * 10),
    "a much worse model beside one": EVIDENCE[["rw"]].assign(poor=RANDOM.normal(-900, 90, 12)),
    "chance": EVIDENCE.assign(coin=200 * np.log(0.5)),
    "a reference model": EVIDENCE.sub(EVIDENCE["rw"], axis=0),
    "a poor reference model": (EVIDENCE + 140).assign(null=0),
    "differences from the best": EVIDENCE.sub(EVIDENCE.max(axis=1), axis=0),
    "continuous data": EVIDENCE + 100,
}


@pytest.mark.parametrize("kind", ["log_evidence", "bic"])
@pytest.mark.parametrize("table", SOUND.values(), ids=SOUND)
def test_unusual_but_sound_scores_pass_without_a_word(bms, table, kind):
    answer, said = bms(FACTORS[kind] * table, "--kind", kind)
    assert (answer["models"], said) == (table.shape[1], "")


def respelled(column, old, new):
    table = LONG.copy()
    table.loc[table[column].eq(old).idxmax(), column] = new
    return table


JOINED = pd.concat([EVIDENCE[:8], EVIDENCE[8:].rename(columns={"rw": "RW"})])
MERGES = {
    "models: RW = rw": respelled("model", "rw", "RW"),
    "subjects: S3 = s3": respelled("subject", "s3", "S3"),
    "in the models: RW = rw": JOINED,
}


@pytest.mark.parametrize(("note", "table"), MERGES.items(), ids=MERGES)
def test_names_that_differ_in_case_are_merged_with_a_note(bms, note, table):
    answer, said = bms(table)
    found = {name.lower(): share for name, share in frequencies(answer).items()}
    assert found == pytest.approx(frequencies(bms(EVIDENCE)[0]))
    assert note in said


CLASHES = {
    'line 2: the models "rw" and "RW" differ only in case': EVIDENCE.assign(RW=LEVEL),
    'line 3: the subjects "s0" and "S0" differ only in case': EVIDENCE.rename({"s1": "S0"}),
}


@pytest.mark.parametrize(("message", "table"), CLASHES.items(), ids=CLASHES)
def test_two_spellings_with_a_score_each_are_refused_in_a_file_and_apart_in_a_frame(
    bms, message, table
):
    answer, said = bms(table)
    assert answer is None
    assert message in said
    with warnings.catch_warnings(action="error"):
        assert tomfit.bms(table, method="variational").assignments.shape == table.shape


def test_a_subject_is_followed_across_conditions_in_either_case():
    night = LONG.assign(condition="night", subject=LONG["subject"].str.upper())
    with pytest.warns(tomfit.TomfitWarning, match="S0 = s0"):
        found = tomfit.contrast(pd.concat([LONG.assign(condition="day"), night]), 1, "variational")
    assert found.conditions["subjects"].tolist() == [12]


def test_families_and_their_members_may_be_written_in_any_case(bms):
    answer, said = bms(EVIDENCE, "--family", "a=RW", "--family", "A=Wsls", "--family", "b=bayes")
    expected, _ = bms(EVIDENCE, "--family", "A=rw,wsls", "--family", "b=bayes")
    assert answer["populations"] == expected["populations"]
    assert "families: A = a" in said


@pytest.mark.filterwarnings("error::tomfit.TomfitWarning")
def test_one_of_tomfits_own_strategies_may_win_by_far():
    scores = EVIDENCE.assign(other_regarding=np.linspace(-24, -12, 12) - 0.3)
    assert tomfit.bms(scores).table["frequency"].idxmax() == "other_regarding"
