"""`tomfit bms` on other tools' tables."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import ROOT, reference
from scipy.io import savemat

import tomfit
from tomfit.cli import main

CASE = reference("group_inference")["cases"]["clear_winner"]
MODELS = ["alpha", "beta", "gamma"]
WIDE = pd.DataFrame(CASE["log_evidence"], [f"s{number}" for number in range(20)], MODELS)
NAMED = WIDE.rename_axis("subject")
LONG = NAMED.rename_axis(columns="model").stack().rename("score").reset_index()
CELLS = np.array(MODELS, dtype=object)


@pytest.fixture
def run(tmp_path, capsys):
    def call(name, write, *options, succeeds=True):
        write(tmp_path / name)
        assert (main(["bms", str(tmp_path / name), *options]) == 0) == succeeds
        return capsys.readouterr()

    return call


FORMS = {
    "wide": ("t.csv", NAMED.to_csv),
    "unnamed rows": ("t.csv", WIDE.to_csv),
    "no row names": ("t.csv", lambda path: WIDE.to_csv(path, index=False)),
    "numbered rows": ("t.csv", WIDE.reset_index(drop=True).rename_axis("pp").to_csv),
    "ids last": ("t.csv", lambda path: WIDE.assign(nr=range(101, 121)).to_csv(path, index=False)),
    "ids that look like models": (
        "t.csv",
        WIDE.set_axis([f"{sex}{n}" for sex in "MF" for n in range(10)]).to_csv,
    ),
    "saved twice, with notes": ("t.csv", NAMED.reset_index().assign(note="fine").to_csv),
    "models in rows, by any stem": (
        "t.csv",
        WIDE.T.rename(columns=lambda name: f"VP{name[1:]}").to_csv,
    ),
    "decimal commas": ("t.csv", lambda path: NAMED.to_csv(path, sep=";", decimal=",")),
    "long": ("t.csv", LONG.to_csv),
    "long parquet": ("t.parquet", LONG.to_parquet),
    "wide parquet": ("t.parquet", WIDE.to_parquet),
    "workbook": ("t.xlsx", NAMED.to_excel),
    "models in rows, by heading": ("t.csv", WIDE.T.rename_axis("Model").to_csv),
    "models in rows, by labels": ("t.csv", WIDE.T.to_csv),
    "bic": ("t.csv", (-2 * NAMED).to_csv, "--kind", "bic"),
    "aic, long": ("t.csv", LONG.assign(AIC=-2 * LONG.score, BIC=0).to_csv, "--kind", "aic"),
    "nll": ("t.csv", (-NAMED).to_csv, "--kind", "nll"),
    "spm": ("t.mat", lambda path: savemat(path, {"lme": WIDE.values})),
    "vba": ("t.mat", lambda path: savemat(path, {"L": WIDE.values.T}), "--models-in", "rows"),
    "labelled mat": ("t.mat", lambda path: savemat(path, {"L": WIDE.values.T, "models": CELLS})),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_spms_answer_and_says_what_it_read(run, form):
    answer = json.loads(run(*form, "--method", "variational", "--json").out)
    assert (answer["subjects"], answer["models"]) == (20, 3)
    (population,) = answer["populations"]
    frequencies = [row["frequency"] for row in population["table"].values()]
    assert frequencies == pytest.approx(CASE["spm"]["expected_freq"], abs=1e-4)


def test_the_plain_output_has_counts_frequencies_families_and_errors(run):
    printed = run("t.csv", NAMED.to_csv, "--family", "a=alpha", "--family", "b=beta,gamma").out
    assert "Read 20 subjects and 3 models" in printed
    assert f"alpha  {CASE['exact_prior1']['expected_freq'][0]:.2f} (" in printed
    assert printed.count("Monte Carlo error") == 2


def test_conditions_are_analysed_apart_and_then_contrasted(run):
    table = pd.concat([LONG.assign(condition="day"), LONG.assign(condition="night")])
    answer = json.loads(run("t.csv", table.to_csv, "--json").out)
    assert [one["subjects"] for one in answer["populations"]] == [20, 20]
    assert answer["condition_contrasts"][0]["exceedance"] > 0.99


WARNINGS = {
    '"alpha" and "twin" have the same evidence': NAMED.assign(twin=NAMED["alpha"]),
    "All scores are positive": -2 * NAMED,
}


@pytest.mark.parametrize(("message", "table"), WARNINGS.items(), ids=WARNINGS)
def test_a_doubtful_table_gets_a_warning(run, message, table):
    assert message in run("t.csv", table.to_csv).err
    with pytest.warns(tomfit.TomfitWarning, match=message):
        tomfit.bms(table)


def with_cells(value, models):
    table = NAMED.astype(object)
    table.loc["s2", models] = value
    return table.to_csv


REFUSALS = {
    't.csv, line 4: subject "s2" has no score (NaN) for "beta"': (
        "t.csv",
        with_cells(np.nan, "beta"),
    ),
    'line 4: subject "s2" is impossible under "alpha" and every': (
        "t.csv",
        with_cells(-np.inf, MODELS),
    ),
    'line 4, column "beta": "failed" is not a number': ("t.csv", with_cells("failed", "beta")),
    'subject "s0" has no score for "alpha"': ("t.csv", LONG[1:].to_csv),
    'line 62: subject "s0" has a second score': ("t.csv", pd.concat([LONG, LONG]).to_csv),
    "Declare the kind of score": ("t.csv", LONG.rename(columns={"score": "BIC"}).to_csv),
    "the first row holds scores": ("t.csv", lambda path: np.savetxt(path, WIDE, "%.3f", ",")),
    "no label says which side": ("t.mat", lambda path: savemat(path, {"L": WIDE.values.T})),
    "2 matrices": ("t.mat", lambda path: savemat(path, {"a": WIDE.values, "b": WIDE.values})),
    "with the option -v7": ("t.mat", lambda path: path.write_text("no")),
    'the column "trials" holds only whole numbers': ("t.csv", NAMED.assign(trials=60).to_csv),
    '"Total" is no subject': ("t.csv", pd.concat([WIDE, WIDE.sum().to_frame("Total").T]).to_csv),
    "a column has no heading": ("t.csv", NAMED.rename(columns={"beta": ""}).to_csv),
    "may group thousands": (
        "t.csv",
        lambda path: path.write_text("id;a;b\nx;1.204;1.210\ny;998;1.005"),
    ),
    "first row holds scores, not": ("t.csv", lambda path: path.write_text("50,61\n52,60\n")),
    "fewer than two models": ("t.csv", NAMED[["alpha"]].to_csv),
    "no such file": ("t.csv", lambda path: None),
    "not a kind of score": ("t.csv", NAMED.to_csv, "--kind", "waic"),
    "No family has gamma": ("t.csv", NAMED.to_csv, "--family", "a=alpha,beta"),
}


@pytest.mark.parametrize(("message", "form"), REFUSALS.items(), ids=REFUSALS)
def test_an_unusable_table_is_refused_by_name(run, message, form):
    assert message in run(*form, succeeds=False).err


def test_a_named_index_labels_the_rows_and_a_users_family_travels_with_her_evidence():
    whole = pd.DataFrame({"a": [50, 50, 50], "b": [90, 90, 90]}, pd.Index([7, 9, 4], name="child"))
    assert tomfit.bms(whole, kind="bic").assignments["a"].to_dict() == pytest.approx(
        {7: 1, 9: 1, 4: 1}
    )
    own = ROOT / "config" / "examples" / "regret_matching.py"
    evidence = tomfit.fit(tomfit.simulate("nash", "nash", players=2), strategies=["nash", own])
    assert list(tomfit.bms(evidence).families.table.index) == ["randomising", "behaviour_based"]


WORDS = ["subject", "model", "condition", "bic", "a", "s1", "", "1", "-2.5", "-3,5", "-inf", "nan"]


@settings(max_examples=300)
@given(
    st.integers(1, 4).flatmap(
        lambda n: st.lists(st.lists(st.sampled_from(WORDS), min_size=n, max_size=n), max_size=5)
    )
)
def test_any_small_table_ends_in_an_answer_or_a_clear_error(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(";".join, rows)))
    assert main(["bms", str(path), "--method", "variational"]) in (0, 1)
