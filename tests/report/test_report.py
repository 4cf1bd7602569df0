"""The report in a real browser, and the files that come with it."""

import os
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from scipy.stats import dirichlet_multinomial
from studies import in_process, run_of, write_study

import tomfit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]

MARKUP = "<img src=x onerror=alert(1)>$\\frac$ {{ 7 }} ]]>&"
FORMULA = "=HYPERLINK(A1)"
LONG = "participant_" + "with_a_very_long_name_" * 6
SHARP = {"learning_speed": 0.5, "temperature": 0.05}
STEADY = """
import numpy as np
def start(seat, parameters, lanes): return {{"lanes": np.zeros(lanes)}}
def value(state, seat, parameters): return np.array([[{share}], [1 - {share}]]) + state["lanes"]
def learn(state, seat, parameters, action, other): return state
CHOICE = "probabilities"
"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        reason = "Chromium is not on the PATH"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def shown_text(browser, out):
    """Open the report with every fold, require that it is whole and fits, and return its text."""
    page, events = browser.new_page(viewport={"width": 1000, "height": 800}, offline=True), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto((out / "report.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert [event for event in events if not event.startswith("data:")] == [page.url]
    assert page.evaluate("document.documentElement.scrollWidth") <= 1000
    scales = page.evaluate("[...document.images].map(one => one.width / one.naturalWidth)")
    assert len(scales) == len(list(out.glob("figures/*.svg")))
    assert min(scales) > 0.7
    return page.inner_text("body")


def run(folder, trials, **settings):
    in_process("run", write_study(folder, trials, **settings), "--out", folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Twenty strategies, and names that are long, or markup, or formulas."""
    folder = tmp_path_factory.mktemp("awkward")
    own = [f"a_strategy_of_my_own_with_a_long_name_{number}.py" for number in range(17)]
    for number, name in enumerate(own):
        (folder / name).write_text(STEADY.format(share=(number + 1) / 19))
    trials = tomfit.simulate("tom1", "nash", 80, players=12, parameters=SHARP)
    trials["subject"] = trials["subject"].map(
        lambda n: {1: MARKUP, 2: FORMULA}.get(n, f"{LONG}{n}")
    )
    return run(
        folder,
        trials.assign(group=MARKUP),
        strategies=["nash", "tom0", "tom1", *own],
        recovery={"players": 4, "studies": 0, "opponent": "nash"},
        report={"subjects": [MARKUP, FORMULA], "regressors": ["best", "tom0"], "formats": "pdf"},
        priors={"temperature": {"log_uniform": [0.02, 3]}},
        seed=7,
        adequacy=True,
    )


def test_it_opens_with_the_answer_and_ends_with_the_methods(browser, awkward):
    text = shown_text(browser, awkward)
    opening, methods = text.split("Contents")[0], text.split("Which methods")[-1]
    # Twelve certain subjects among twenty strategies, whose prior count is log-uniform.
    counts = np.geomspace(0.02, 5, 200)
    weights = [dirichlet_multinomial.pmf([12] + [0] * 19, [count] * 20, 12) for count in counts]
    share = np.average((counts + 12) / (20 * counts + 12), weights=weights)
    said = re.search(r"clearly tom1 \(theory of mind of order 1\), at about (\d+)%", opening)
    assert int(said[1]) == pytest.approx(100 * share, abs=1)
    assert "the best fit names the right strategy" in opening
    for fact in ("log-uniform on (0.02, 3)", "seed 7", "de Weerd, H.", "Stephan, K.", "numba"):
        assert fact in methods
    assert "Kumar" not in methods


def test_users_text_stays_text_in_the_page_and_the_figures(browser, awkward):
    assert f"group {MARKUP}" in shown_text(browser, awkward)
    drawn = " ".join(ElementTree.parse(awkward / "figures" / "rounds.svg").getroot().itertext())
    assert MARKUP in drawn
    assert MARKUP in " ".join(
        ElementTree.parse(awkward / "figures" / "behaviour.svg").getroot().itertext()
    )


def test_each_strategy_keeps_a_colour_of_its_own(awkward):
    def fills(name):
        found = re.findall(r"fill: (#\w{6})", (awkward / "figures" / name).read_text())
        return [colour for colour in found if colour != "#ffffff"]

    bars = fills("strategy_frequencies_subject.svg")
    assert len(set(bars)) == 20
    assert fills("assignments.svg") == bars
    assert set(fills("rounds.svg")) == {bars[2]}


def test_the_csv_tables_equal_the_stored_ones_and_hold_no_formula(awkward):
    results = tomfit.load(awkward)
    for name in ("evidence", "parameters", "frequencies", "assignments", "confusion", "rounds"):
        table = pd.read_csv(awkward / "tables" / f"{name}.csv")
        numbers = results[name].select_dtypes(float)
        pd.testing.assert_frame_equal(table[numbers.columns].astype(float), numbers)
    subjects = set(pd.read_csv(awkward / "tables" / "evidence.csv")["subject"])
    assert {f"'{FORMULA}", MARKUP} <= subjects


def test_regressors_follow_the_papers_update_at_the_fitted_speed(awkward):
    results = tomfit.load(awkward)
    assert results.rounds.groupby("strategy").size().to_dict() == {"tom0": 960, "tom1": 960}
    hers = "subject == @FORMULA and strategy == 'tom0'"
    (speed,) = results.parameters.query(f"{hers} and parameter == 'learning_speed'")["mean"]
    rounds, belief, errors = results.rounds.query(hers), 0.5, []
    for seen in rounds["other_action"].astype(int):
        errors.append(abs(seen - belief))
        belief += speed * (seen - belief)
    np.testing.assert_allclose(rounds["prediction_error"], errors, atol=1e-12)


def test_it_is_readable_with_a_thousand_subjects_and_with_one(browser, tmp_path):
    many = tomfit.simulate("self_regarding", "nash", 10, players=1000)
    one = tomfit.simulate("tom0", "nash", 100, 1, parameters={**SHARP, "learning_speed": 0.1})
    trials = pd.concat([many.assign(group="many"), one.assign(group="one", subject=0)])
    out = run(tmp_path, trials, strategies=["nash", "self_regarding", "tom0"], recovery=False)
    text = shown_text(browser, out)
    assert "(n = 1,000). The most common strategy is clearly self_regarding" in text
    assert "(n = 1). Her moves are best explained by tom0" in text
    assert "Recovery was switched off" in text
    assert len(text) < 18_000
    assert (out / "report.html").stat().st_size < 2_000_000


@pytest.mark.parametrize(
    ("report", "cause"),
    [({"subjects": ["c"]}, '"c" is not in the data'), ({"regressors": "tom9"}, "is not fitted")],
)
def test_an_unknown_name_under_report_is_refused_at_once(tmp_path, report, cause):
    with pytest.raises(tomfit.TomfitError, match=cause):
        run_of(write_study(tmp_path, report=report))


def test_each_figure_has_its_table_and_pdf_and_is_drawn_again_without_work(awkward, tmp_path):
    copy = shutil.copytree(awkward, tmp_path / "copy", ignore=shutil.ignore_patterns("work"))
    results, page = tomfit.load(copy), (copy / "report.html").read_text(encoding="utf-8")
    for kind in ("svg", "pdf", "csv"):
        assert {path.stem for path in copy.glob(f"figures/*.{kind}")} == set(results.figures)
        assert f"figures/confusion.{kind}" in page
    drawn = pd.read_csv(copy / "figures" / "strategy_frequencies_subject.csv")
    stored = results.prevalence[["frequency", "lower", "upper"]]
    np.testing.assert_allclose(drawn[["prevalence", "lower", "upper"]], stored)
    (axes,) = results.figures["strategy_frequencies_subject"].axes
    np.testing.assert_allclose([bar.get_width() for bar in axes.patches], stored["frequency"])
    assert MARKUP in results.figures["rounds"].axes[0].get_title()
