"""Every kind of figure, from stored and made-up tables: its size, its type and its files."""

import io
import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import numpy as np
import pandas as pd
import pytest
from legibility import faults_of
from matplotlib.image import imread
from studies import run_of, write_study

import tomfit
from tomfit.analyses.adequacy.figures import behaviour_figure
from tomfit.analyses.effects.figures import effect_figure
from tomfit.analyses.group.figures import frequency_figure
from tomfit.analyses.players.figures import assignment_figure, parameter_figure, rounds_figure
from tomfit.analyses.power.figures import power_figure
from tomfit.analyses.recovery.figures import matrix_figure
from tomfit.analyses.switching.figures import bands_figure, shares_figure
from tomfit.api.loading import Figures
from tomfit.config.file import load_config
from tomfit.report.colours import palette_of
from tomfit.report.figure_files import font_caveats, write_figures
from tomfit.report.spreadsheets import read_csv, write_csv
from tomfit.tiger.analysis import figures as tiger

STORED = Path(__file__).parents[1] / "stored" / "format_1"
TITLES = {"fitted_given_true": "P(fitted | true): rows sum to 100%", "true_given_fitted": "other"}


def made_up(numbers, **levels):
    """Return a row for each combination of the levels, with numbers between 0 and 1."""
    table = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    table = table.assign(**{name: np.linspace(0.05, 1, len(table)) for name in numbers.split()})
    known = {"player": "subject", "group": "all", "condition": "all", "subjects": 1200}
    defaults = known | {"lower": 0.0, "upper": 1.0}
    return table.assign(**{name: value for name, value in defaults.items() if name not in table})


@cache
def drawings(strategies, groups, stem):
    """Return one of each kind, for so many strategies and groups whose names start so."""
    names, sets = ([f"{stem}{k}" for k in range(count)] for count in (strategies, groups))
    palette = palette_of([*names, "social"], {})
    subjects = [f"{stem}{k}" for k in range(2 * strategies)]
    one = {"group": sets[:1], "condition": sets[:1]}

    measures = ["payoff", "stay_after_win", "stay_after_loss", "own_move", "other_move"]
    behaviour = made_up("observed", **one, measure=measures, first=[1, 2, 3]).eval("last = first")
    behaviour = behaviour.query("first == 1 or not measure.str.startswith('stay')")
    rounds = made_up("probability chance expects_0", **one, strategy=names[:1], round=range(60))
    rounds = rounds.assign(subject=stem, block="1", **{f"confidence_{stem}": 0.5})
    outcomes = {"term": [stem], "outcome": ["learning_speed", "temperature"]}
    curves = made_up("mean checked_mean checked_lower checked_upper", **outcomes, level=names)
    estimates = made_up("mean", outcome=outcomes["outcome"], subject=names).assign(guessing=0)
    covariates = pd.DataFrame({"subject": names, "level": names, "term": stem, "condition": "all"})
    moves = made_up("", **one, subject=[stem], step=range(1, 41), strategy=names).assign(
        probability=1 / strategies, block="1", action=stem, other_action=None
    )
    her = moves[:1].assign(verdict="changes_strategy", log_bayes_factor=30.0)
    settings = SimpleNamespace(
        switching_strategies=[SimpleNamespace(name=name) for name in names],
        built_game=SimpleNamespace(seats=[]),
    )
    power = made_up(
        "power power_lower power_upper false_alarm",
        opponent=sets,
        design=names[:9],
        subjects=[10, 20, 25, 30, 100, 120, 400],
    )
    stored = tomfit.load(STORED / "tiger" / "results")

    def in_contexts(name):
        table = stored[f"tiger_{name}"]
        first = table[table["context"] == stored.tiger_thresholds["context"][0]]
        return pd.concat([first.assign(context=context) for context in sets], ignore_index=True)

    check, thresholds = in_contexts("predictive_check"), in_contexts("thresholds")
    comparison = stored.tiger_comparison.merge(pd.DataFrame({"k": range(strategies)}), "cross")
    comparison = comparison.eval("difference = 2 ** k - 1").eval("looic = 20000 + difference")
    parameters = ["learning_speed", "temperature", stem][:groups]
    return {
        "frequencies": frequency_figure(
            made_up("frequency", group=sets, strategy=names), "strategy", palette
        ),
        "behaviour": behaviour_figure(behaviour, True),
        "assignments": assignment_figure(
            made_up("probability", **one, subject=subjects, strategy=names), palette
        ),
        "parameters": parameter_figure(
            made_up("mean", subject=subjects[:3], strategy=names, parameter=parameters), palette
        ),
        "rounds": rounds_figure(rounds, palette),
        "effects": effect_figure(
            curves.assign(strategy="tom1", value=np.nan),
            estimates,
            covariates.assign(value=np.nan),
        ),
        "confusion": matrix_figure(
            made_up(" ".join(TITLES), generator=names, fitted=names), TITLES
        ),
        "shares": shares_figure(made_up("share", group=sets, step=[1, 1000], name=names), palette),
        "bands": bands_figure(moves, her, settings, palette),
        "power": power_figure(power, 0.8),
        "model_free": tiger.model_free_figure(in_contexts("pairs"), in_contexts("measures")),
        "choice": tiger.choice_figure(in_contexts("choice_curves"), check, thresholds),
        "looic": tiger.looic_figure(comparison, palette),
        "threshold": tiger.threshold_figure(thresholds, in_contexts("subject_parameters")),
        "predictive": tiger.predictive_figure(check),
    }


PLAIN, CROWDED = (3, 1, "tom"), (16, 5, "A_Very_Long_Name $of$ my own " * 3)


@pytest.mark.slow
@pytest.mark.parametrize("study", [PLAIN, CROWDED], ids=["plain", "crowded"])
def test_every_figure_has_a_columns_width_and_no_text_small_clipped_or_covered(study):
    faults = {name: faults_of(drawing.figure()) for name, drawing in drawings(*study).items()}
    assert len(faults) == 15
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_measure_of_legibility_finds_each_fault():
    figure = drawings(*PLAIN)["frequencies"].figure()
    figure.set_figwidth(4)
    for place, text, size in ((0.5, "tiny", 6), (0.5, "over", 9), (0.99, "beyond", 9)):
        figure.text(place, 0.5, text, size=size)
    assert faults_of(figure) == [
        "101.6 mm wide",
        "'tiny' has 6.0 pt",
        "'beyond' is clipped",
        "'tiny' overlaps 'over'",
    ]


def saved(folder, drawn, formats=()):
    write_figures({name: (each, each.pictures(formats)) for name, each in drawn.items()}, folder)
    return Figures(folder)


def shown(figure):
    picture = io.BytesIO()
    figure.savefig(picture, format="raw", dpi=50)
    return picture.getvalue()


@pytest.mark.slow
def test_each_figure_is_drawn_again_from_its_csv_to_the_last_pixel(tmp_path):
    # Names that a reader of CSV, or a spreadsheet, would take for something else.
    drawn = drawings(3, 1, "=0") | {
        "numbers": drawings(3, 1, "00")["assignments"],
        "empty": drawings(3, 1, "NA")["rounds"],
    }
    again = saved(tmp_path, drawn)
    assert [name for name in drawn if shown(again[name]) != shown(drawn[name].figure())] == []


def test_the_csv_of_the_predictive_check_has_the_stored_shares_less_the_predicted(tmp_path):
    check = tomfit.load(STORED / "tiger" / "results").tiger_predictive_check
    saved(tmp_path, {"check": tiger.predictive_figure(check)})
    table = pd.read_csv(tmp_path / "check.csv")
    drawn = table[["observed_minus_predicted", "lower", "upper"]].add(check["predicted"], axis=0)
    np.testing.assert_allclose(drawn, check[["observed", "lower", "upper"]], atol=1e-12)


def test_pdf_has_truetype_and_no_date_and_png_has_300_dots_an_inch():
    drawing = drawings(*PLAIN)["frequencies"]
    files = drawing.pictures(["pdf", "png"]).files
    assert b"/FontFile2" in files["pdf"]
    assert not re.search(rb"/Type3|Date", files["pdf"])
    points = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", files["pdf"])[1])
    assert points / 72 * 25.4 == pytest.approx(85)
    assert imread(io.BytesIO(files["png"])).shape[1] == pytest.approx(85 / 25.4 * 300, abs=1)
    users = {"figure.autolayout": True, "font.size": 20, "savefig.bbox": "tight"}
    with matplotlib.rc_context(users):
        assert drawing.pictures(["pdf", "png"]).files == files


@pytest.mark.parametrize(("formats", "notes"), [([], 0), (["pdf"], 1), (["png"], 1)])
def test_characters_that_the_font_lacks_are_told_of_where_they_show(tmp_path, formats, notes):
    drawn = {
        name: frequency_figure(made_up("frequency", model=[text]), "model", {text: "red"})
        for name, text in {"chinese": "儿童", "greek": "παιδιά"}.items()
    }
    saved(tmp_path, drawn, formats)
    assert ["in their place: chinese." in note for note in font_caveats(tmp_path)] == [True] * notes


def test_a_notebooks_figure_keeps_text_as_text_and_leaves_the_users_settings(tmp_path):
    scores = pd.DataFrame({r"$\frac$": [5, 5, 5, 9], "<b>": [9, 9, 9, 5]})
    result, before = tomfit.bms(scores, kind="bic"), matplotlib.rcParams.copy()
    figure = result.figure()
    assert [bar.get_width() for bar in figure.axes[0].patches] == [*result.table["frequency"]]
    figure.axes[0].set_xlabel(r"$\alpha$")
    for kind in ("svg", "pdf"):
        figure.savefig(tmp_path / f"figure.{kind}")
    svg = (tmp_path / "figure.svg").read_text(encoding="utf-8")
    assert r">$\frac$</text>" in svg
    assert "\N{GREEK SMALL LETTER ALPHA}" in svg
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    assert matplotlib.rcParams.copy() == before
    assert "<th>&lt;b&gt;</th>" in result._repr_html_()


def test_a_subject_is_drawn_by_the_float_that_her_trials_have():
    trials = tomfit.simulate("biased", "nash", 20, 2).astype({"subject": float})
    figure = tomfit.switching(trials, strategies=["nash", "biased"]).figure(trials["subject"].max())
    assert figure.axes[0].get_title().startswith("subject 2:")


def test_results_without_figures_say_what_to_do():
    results = tomfit.load(STORED / "pennies" / "results")
    assert f"evidence ({len(results.evidence)})" in results._repr_html_()
    with pytest.raises(tomfit.TomfitError, match=r"earlier tomfit lack it\.\n.*run the same"):
        results.figures["confusion"]


def test_a_lost_table_and_a_misspelt_name_are_named(tmp_path):
    figures = saved(tmp_path, {"shares": drawings(*PLAIN)["shares"]})
    (tmp_path / "shares.csv").unlink()
    with pytest.raises(tomfit.TomfitError, match=r"shares\.csv is missing"):
        figures["shares"]
    with pytest.raises(KeyError, match='Did you mean "shares"'):
        figures["share"]


def test_a_table_that_a_spreadsheet_saved_again_is_refused(tmp_path):
    table = made_up("frequency", group=["007", "08"], strategy=["a", "b"])
    drawing = frequency_figure(table, "strategy", palette_of("ab", {}))
    figures, path = saved(tmp_path, {"bars": drawing}), tmp_path / "bars.csv"
    path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n"))  # As Git may.
    assert "group 007" in figures["bars"].axes[0].get_title()
    table = pd.read_csv(path)
    for changed, separator in ((table, ","), (table, ";"), (table.iloc[[0, 1, 3, 2]], ",")):
        changed.to_csv(path, sep=separator, index=False)
        with pytest.raises(tomfit.TomfitError, match=r"bars\.csv has changed.*\n.*move it away"):
            figures["bars"]


def test_labels_and_numbers_come_back_from_csv_as_they_were(tmp_path):
    names = ["007", "NA", "=1+1", "'=1+1", "''=1+1", "'x", "'", "-1", "'-1", "$a$", ' a,"\n', None]
    table = pd.DataFrame({"name": names, "number": np.arange(len(names)) / 70})
    write_csv(table, tmp_path / "table.csv")
    again = read_csv(tmp_path / "table.csv", ["name"])
    assert [*again["name"].fillna("absent")] == [*names[:-1], "absent"]
    np.testing.assert_allclose(again["number"], table["number"], rtol=1e-12)


def test_asking_for_formats_redoes_the_report_and_nothing_else(tmp_path):
    plain, further = (
        run_of(write_study(tmp_path, switching=True, report={"formats": formats}))
        for formats in ([], ["pdf", "png"])
    )
    assert plain.job_keys ^ further.job_keys == {plain.keys["report"], further.keys["report"]}


def test_a_plan_heeds_the_formats_and_ignores_the_recorded_players(tmp_path):
    plan = {"question": "leader", "population": {"tom1": 3, "nash": 1}}
    config = write_study(tmp_path, plan=plan, report={"formats": "png", "subjects": ["a"]})
    assert load_config(config, plan_only=True).report.formats == ["png"]
    with pytest.raises(tomfit.TomfitError, match=r"report\.formats.*png"):
        load_config(write_study(tmp_path, plan=plan, report={"formats": "tiff"}), plan_only=True)
