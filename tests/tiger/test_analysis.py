"""The analysis of Kumar et al., from a table of simulated steps to the report's section."""

import base64
import json
import os
import re
import subprocess
import sys
import warnings
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from tiger_literal import play, study

from tomfit.errors import TomfitError
from tomfit.report.page import Page
from tomfit.tiger.analysis import ANALYSIS
from tomfit.tiger.analysis import summary as tiger_summary
from tomfit.tiger.analysis.caveats import tiger_caveats
from tomfit.tiger.analysis.comparison import comparison_table
from tomfit.tiger.analysis.results import tiger_tables
from tomfit.tiger.analysis.schemas import TIGER_SCHEMAS
from tomfit.tiger.hierarchy.diagnostics import diagnose
from tomfit.tiger.hierarchy.fit import run_fit
from tomfit.tiger.hierarchy.fit_folder import DRAWS, POINTWISE
from tomfit.tiger.hierarchy.sampling import Posterior
from tomfit.tiger.hierarchy.schemas import FIT_SCHEMAS
from tomfit.tiger.hierarchy.settings import Hierarchy, require_sampler

ODD_NAME = "<b>$x^$ & 虎/../"
HASTY = {"chains": 2, "draws": 60, "warmup": 80}


def fitted(steps, folder, fits, seed=0, **sampling):
    settings = Hierarchy(fits=fits, **sampling)
    for spec in settings.specs():
        run_fit(steps, spec, settings, seed, folder / spec["name"])
    return tiger_tables(steps, [folder / spec["name"] for spec in settings.specs()])


def section(tables):
    page = Page(tables=tables | {"tiger_levels": pd.DataFrame()}, palette=ANALYSIS.colours)
    page.add(ANALYSIS.template, ANALYSIS.helpers())
    return page.slot("section")


def about_fits(tables):
    return [*tiger_summary.comparison_sentences(tables), *tiger_summary.threshold_sentences(tables)]


def figure_texts(page):
    images = re.findall(r"base64,([^\"]*)", page)
    return [" ".join(ElementTree.fromstring(base64.b64decode(one)).itertext()) for one in images]


@pytest.fixture(scope="module")
def social_study(tmp_path_factory):
    steps = study(
        play("cooperative", 5, 100, half_width=0.38), play("competitive", 5, 100, half_width=0.25)
    )
    folder = tmp_path_factory.mktemp("fits")
    fitted(steps, folder, {"beliefs": "social"}, warmup=300)
    fitted(steps, folder, {"beliefs": "beta"}, **HASTY)
    return steps, folder, tiger_tables(steps, [folder / "beta_1", folder / "social_1"])


def test_the_default_fits_are_the_papers_comparisons():
    specs = Hierarchy().specs()
    names = ["beta_1", *(f"{belief}_{n}" for belief in ("bayes", "social") for n in range(1, 6))]
    assert [spec["name"] for spec in specs] == names
    assert json.loads(json.dumps(specs)) == specs
    assert Hierarchy.model_validate(Hierarchy().model_dump(mode="json")) == Hierarchy()


@pytest.mark.parametrize(
    "values",
    [{"chains": 1}, {"fits": []}, {"fits": {"beliefs": "bayes", "models": 6}}, {"draw": 100}],
)
def test_impossible_settings_are_refused(values):
    with pytest.raises(ValidationError):
        Hierarchy(**values)


def test_a_missing_sampler_is_named_with_its_remedy(monkeypatch):
    require_sampler()
    monkeypatch.setitem(sys.modules, "nutpie", None)
    with pytest.raises(TomfitError, match=r"(?s)not installed: nutpie\..*--extra tiger"):
        require_sampler()


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_all_but_the_fit_imports_without_the_optional_packages():
    loaded = run_python(
        "import sys; from tomfit.tiger.analysis import caveats, results;"
        "from tomfit.tiger.hierarchy import settings;"
        "settings.require_sampler(); print(*sys.modules)"
    )
    assert not {"nutpie", "arviz", "arviz_stats", "xarray"} & set(loaded)


def test_the_sampler_loads_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert run_python(
        "from tomfit.tiger.hierarchy.sampling import _import_nutpie as load;print(load().__name__)",
        XDG_CACHE_HOME=str(tmp_path / "file" / "cache"),
        MPLCONFIGDIR=matplotlib.get_cachedir(),
    ) == ["nutpie"]


def test_model_free_measures_match_a_count_by_hand():
    columns = "subject round action is_choice partner_action prediction hints"
    rows = [
        *[("a", 1, 1, True, 1, 1, 0), ("a", 2, 1, True, 1, 0, 1), ("a", 3, 2, True, 2, 2, 2)],
        *[("a", 4, 0, True, 1, -1, 0), ("b", 1, 1, True, 1, 1, 0), ("b", 2, 1, False, 1, 1, 1)],
        *[("b", 3, 2, True, 2, 1, 2), ("b", 4, 1, True, 0, 1, 0)],
    ]
    steps = pd.DataFrame(rows, columns=columns.split()).assign(pair="p", context="c", block="1")
    steps["partner_timed_out"] = (steps["subject"] == "a") & (steps["round"] == 2)
    values = tiger_tables(steps)["tiger_pairs"].set_index("measure")["value"].to_dict()
    assert values == pytest.approx(
        {
            "hints": ((2 + 0) / 2 + 2) / 2,
            "prediction_accuracy": (2 / 3 + 2 / 4) / 2,
            # The step at which one of them timed out counts for neither.
            "identical_actions": 2 / 3,
        }
    )


def test_pairs_are_the_unit_even_where_contexts_reuse_their_names(social_study):
    steps = social_study[0].assign(pair=lambda table: table["pair"].str[-2:])
    contrasts = tiger_tables(steps)["tiger_contrasts"]
    assert contrasts[["pairs", "versus_pairs", "shared_pairs"]].values.tolist() == [[5, 5, 0]] * 3
    assert contrasts["degrees_of_freedom"].between(4, 8).all()
    assert contrasts.query("measure == 'hints' and context == 'cooperative'")["lower"].item() > 0

    within = steps.assign(subject=steps["subject"].str[-3:])
    tables = tiger_tables(within)
    assert tables["tiger_contrasts"]["degrees_of_freedom"].tolist() == pytest.approx([4] * 3)
    assert "several contexts" in tiger_caveats(tables, within)[0]


def test_without_fits_every_table_exists_and_the_report_says_why(social_study):
    steps = social_study[0]
    tables = tiger_tables(steps)
    assert {name: list(table) for name, table in tables.items()} == {
        name: schema.names for name, schema in TIGER_SCHEMAS.items()
    }
    assert "switched off" in section(tables)
    assert len([*tiger_summary.model_free_sentences(tables)]) == 3
    assert tiger_caveats(tables, steps) == []
    assert "pool the conditions" in tiger_caveats(tables, steps.assign(condition=steps["round"]))[0]


def test_the_generating_belief_and_thresholds_are_recovered(social_study):
    tables = social_study[2]
    best, other = tables["tiger_comparison"].itertuples()
    assert (best.fit, best.converged, best.is_preferred) == ("social_1", True, True)
    assert other.difference > 4 * other.difference_error
    found = tables["tiger_thresholds"].query("fit == 'social_1'").set_index(["context", "quantity"])
    for context, width in {"cooperative": 0.38, "competitive": 0.25}.items():
        means = found.loc[context, "mean"]
        assert means["half_width"] == pytest.approx(width, abs=0.04)
        assert means["half_width_logit"] == pytest.approx(20 * width, rel=0.25)
        assert means["open_left_below"] == pytest.approx(0.5 - width, abs=0.04)
    belief, logit = tiger_summary.preferred(tables, "tiger_threshold_contrasts").itertuples()
    assert 0 < belief.lower < 0.13 < belief.upper
    assert logit.lower < 2.6 < logit.upper
    assert "wider in cooperative than in competitive" in about_fits(tables)[-1]


def test_the_predictive_check_passes_the_true_belief_and_fails_another(social_study):
    steps, folder, tables = social_study
    inside = tables["tiger_predictive_check"].groupby("fit")["is_inside"].mean()
    assert inside["social_1"] > 0.9 > inside["beta_1"]
    totals = tables["tiger_predictive_check"].groupby(["fit", "by", "action"])["choices"].sum()
    assert (totals == len(steps)).all()
    assert "poorly" not in " ".join(tiger_caveats(tables, steps))
    tables = tiger_tables(steps, [folder / "beta_1"])
    tables["tiger_predictive_check"]["is_inside"] = False
    assert "beta_1 describes the choices poorly" in " ".join(tiger_caveats(tables, steps))


def test_arviz_opens_the_draws_and_agrees_with_the_tables(social_study):
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        import arviz

    _, folder, tables = social_study
    assert {path.name for path in (folder / "social_1").iterdir()} == {
        DRAWS,
        POINTWISE,
        *(f"{name}.parquet" for name in FIT_SCHEMAS),
    }
    data = arviz.from_netcdf(folder / "social_1" / DRAWS)
    assert data.posterior["centre"].shape == (4, 1000, 20)
    assert data.sample_stats["diverging"].sum() == 0
    row = tables["tiger_group_parameters"].query(
        "fit == 'social_1' and parameter == 'log_half_width' and context == 'competitive'"
    )
    for column, measure in {"r_hat": arviz.rhat, "ess_bulk": arviz.ess}.items():
        theirs = measure(data, var_names=["log_half_width_mean"])["log_half_width_mean"]
        assert row[column].item() == pytest.approx(theirs.sel(context="competitive").item(), 1e-3)


def test_a_failed_fit_is_flagged_wherever_its_numbers_appear(social_study):
    steps, folder, tables = social_study
    for table in tables.values():
        if "fit" in table:
            assert (table["converged"] == (table["fit"] == "social_1")).all()
    assert "beta_1 (" in tiger_caveats(tables, steps)[0]
    page = section(tables)
    for text in [*figure_texts(page), *re.findall("<td>(.*?)</td>", page)]:
        assert text.count("beta_1") == text.count("beta_1 (NOT CONVERGED)")
        assert "social_1 (NOT" not in text

    alone = tiger_tables(steps, [folder / "beta_1"])
    assert all("NOT CONVERGED" in text for text in figure_texts(section(alone))[1:])
    assert all("NOT CONVERGED" in sentence for sentence in about_fits(alone))


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({}, ""),
        ({"r_hat": 1.011}, "R-hat 1.0110 is over 1.01"),
        ({"r_hat": np.nan}, "R-hat nan is over 1.01"),
        ({"ess_tail": 399.7}, "effective sample size 399 is under 400"),
        ({"diverging": True}, "1 of 1000 draws diverged"),
        ({"apart": 1.0}, "a subject's R-hat"),
    ],
)
def test_each_check_alone_fails_a_fit(change, problem):
    good = {"r_hat": 1.01, "ess_bulk": 400.0, "ess_tail": 400.0}
    units = np.random.default_rng(0).normal(size=(2, 500, 1, 3))
    units[0, :, 0, 1] += change.get("apart", 0)
    statistics = {"diverging": np.array([False, change.get("diverging", False)])}
    result = diagnose(pd.DataFrame([good, good | change]), Posterior(*[units] * 4, statistics))
    assert result["converged"] == (not problem)
    assert result["problems"].startswith(problem)


def compared(elpds, models, pairs, pareto_k=0.0):
    fits = [f"fit{number}" for number in range(len(models))]
    diagnostics = pd.DataFrame({"fit": fits, "model": models}).assign(
        belief="bayes", form="shift", chains=4, draws=1000, converged=True
    )
    scores = [pd.DataFrame({"elpd": one, "p_loo": 0.1, "pareto_k": pareto_k}) for one in elpds]
    return comparison_table(diagnostics, scores, np.array(pairs)).set_index("fit")


def test_looic_and_its_errors_match_a_sum_by_hand():
    elpds = [[-1.0, -2, -3, -4], [-1.0, -1, -1, -1]]
    row = compared(elpds, [1, 2], [0, 0, 1, 1], [0.71, 0.69, np.nan, 0]).loc["fit0"]
    # The differences are 0, 2, 4 and 6, and the two pairs' totals 2 and 10.
    expected = {"looic": 20, "difference": 12, "difference_error": 20**0.5, "pair_error": 8}
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert (row["high_pareto_k"], row["max_pareto_k"]) == (1, 0.71)


@given(gain=st.floats(0.01, 20).filter(lambda gain: abs(gain - 4) > 1e-6))
def test_a_larger_model_is_preferred_only_for_a_clear_gain(gain):
    table = compared([np.full(10, -3.0), np.full(10, gain / 10 - 3)], [1, 5], np.arange(10) // 2)
    assert table.index.tolist() == ["fit1", "fit0"]
    assert table["is_preferred"].tolist() == [gain > 4, gain < 4]


def test_the_width_form_finds_impatience_that_the_papers_form_cannot(tmp_path):
    steps = play("alone", 6, 200, belief="bayes", half_width=0.5, widening=-0.2, players=1)
    fits = {"beliefs": "bayes", "models": [1, 2], "forms": ["shift", "width"]}
    tables = fitted(steps, tmp_path, fits, chains=2, draws=200, warmup=150)
    behind = tables["tiger_comparison"].set_index("fit")["difference"]
    assert behind["bayes_2_width"] == 0
    assert min(behind["bayes_1"], behind["bayes_2"]) > 30
    group = tables["tiger_group_parameters"]
    row = group.query("fit == 'bayes_2_width' and parameter == 'hints' and statistic == 'mean'")
    assert row["mean"].item() / steps["hints"].std() == pytest.approx(-0.2, abs=0.06)
    # Lone players in one context: no partners to correlate, and nothing to contrast.
    assert "partner_correlation" not in set(group["statistic"])
    assert tables["tiger_threshold_contrasts"].empty
    assert tables["tiger_measures"]["measure"].tolist() == ["hints"]
    assert "bayes_2_width" in about_fits(tables)[-1]


def test_partners_who_copy_each_other_count_as_one(tmp_path):
    lone = play("c", 8, 150, belief="bayes", half_width=0.25, spread=0.08, players=1)
    twins = study(lone, lone.assign(subject=lone["subject"] + " twin"))
    lengths = []
    for name, steps in {"paired": twins, "apart": twins.assign(pair=twins["subject"])}.items():
        tables = fitted(steps, tmp_path / name, {"beliefs": "bayes"}, chains=2, warmup=200)
        row = tables["tiger_thresholds"].query("quantity == 'half_width'")
        lengths.append((row["upper"] - row["lower"]).item())
    # Half as many independent players would make it 1.41 times as long.
    assert lengths[0] / lengths[1] > 1.15


@pytest.fixture(scope="module")
def ragged():
    """A pair, a player whose partner is absent, one who never opens, one who only times out."""
    steps = study(play(ODD_NAME, 2, 25), play("alone", 2, 25, players=1)).assign(prediction=-1)
    steps = steps[steps["subject"] != f"{ODD_NAME} 01b"].copy()
    steps.loc[steps["subject"] == f"{ODD_NAME} 01a", "partner_action"] = -1
    steps.loc[steps["context"] == "alone", ["action", "outcome"]] = [1, 0]
    steps.loc[(steps["subject"] == "alone 01a") | (steps["round"] == 3), "is_choice"] = False
    return steps


def test_a_tiny_ragged_study_is_analysed_and_its_names_stay_text(ragged, tmp_path):
    tables = fitted(ragged, tmp_path, {"beliefs": "social", "models": 5, "forms": "width"}, **HASTY)
    assert tables["tiger_comparison"]["choices"].item() == 4 * 24
    assert np.isfinite(tables["tiger_threshold_contrasts"]["difference"]).all()
    assert "under 5 pairs" in " ".join(tiger_caveats(tables, ragged))
    assert ODD_NAME in about_fits(tables)[-1]
    page = section(tables)
    assert "<b>" not in page
    assert "&lt;b&gt;$x^$ &amp; 虎" in page
    assert sum("<b>$x^$" in text for text in figure_texts(page)) == 4
    with pytest.raises(TomfitError, match="a fit to 96 choices, but the steps have 95"):
        tiger_tables(ragged[1:], [tmp_path / "social_5_width"])


def test_the_seed_decides_the_results(ragged, tmp_path):
    first, again, other = (
        fitted(ragged, tmp_path / str(run), {"beliefs": "beta"}, seed, **HASTY)
        for run, seed in enumerate([1, 1, 2])
    )
    for name, table in first.items():
        pd.testing.assert_frame_equal(table, again[name], check_exact=True)
    assert first["tiger_comparison"]["looic"].item() != other["tiger_comparison"]["looic"].item()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"is_choice": False}, "no choice to fit"),
        ({"pair": "all"}, 'Pair "all" has 3 players'),
        ({"belief_beta": np.nan}, "beta belief is unknown"),
    ],
)
def test_steps_that_cannot_be_fitted_are_refused(ragged, tmp_path, change, message):
    with pytest.raises(TomfitError, match=message):
        fitted(ragged.assign(**change), tmp_path, {"beliefs": "beta"})
