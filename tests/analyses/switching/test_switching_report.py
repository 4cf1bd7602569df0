"""What is said of switching: through the real workflow, and for the cases that one run lacks."""

import html
import re
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from making import block_of
from reports import assert_reads_well
from studies import in_process, tables_in, write_study

import tomfit
from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.switching import figures, grid_caveats
from tomfit.analyses.switching.population import shares as population_shares
from tomfit.analyses.switching.text import sentences as text
from tomfit.config.file import load_config
from tomfit.inference.group.islands import Precision
from tomfit.report.colours import palette_of

pytestmark = pytest.mark.xdist_group("switching_report")

STRATEGIES = ["nash", "biased", "tom1"]
HOSTILE = "<i>$x$"
ADVICE = "switching: {challengers: true}"


def study():
    """Learners favour one move for one block, and then reason. The others never stop."""
    values = {"bias": 0.9}
    reasoning = values | {"temperature": 0.05, "learning_speed": 0.6}
    learners = tomfit.simulate(
        ["biased", "tom1"], "nash", 50, 8, blocks=2, switch_at=51, parameters=reasoning
    )
    steady = tomfit.simulate("biased", "nash", 50, 16, blocks=2, parameters=values)
    trials = pd.concat(
        [
            learners.assign(group="learners", subject=HOSTILE + learners["subject"].astype(str)),
            steady.assign(group="steady", subject=steady["subject"].astype(str)),
        ],
        ignore_index=True,
    )
    trials["action"] = trials["action"].mask(trials["round"] == 20)
    return trials[["subject", "group", "block", "round", "role", "action", "opponent_action"]]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learners")
    config = write_study(folder, study(), switching=True, strategies=STRATEGIES, recovery=False)
    printed = in_process("run", config, "--out", folder / "out")
    findings = Findings(load_config(config), tables_in(folder / "out"), pd.DataFrame())
    return printed, findings, folder / "out"


def texts_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_the_notebook_gives_the_tables_of_the_run(run):
    found = tomfit.switching(study(), strategies=STRATEGIES)
    for name in ("prevalence", "shares", "trends"):
        pd.testing.assert_frame_equal(getattr(found, name), run[1].tables[f"switching_{name}"])


def test_the_terminal_and_the_answer_say_who_switches_and_what_follows(run):
    printed, findings, out = run
    learners, steady = findings.tables["switching_prevalence"]["switching"]
    assert steady < 0.3 < 0.7 < learners
    ending = " ".join(printed.split())
    assert re.search(rf"to {learners:.0%} \(90% interval [^)]+\) in group learners\.", ending)
    assert "Theory of mind rose over time among the subjects in group learners." in ending
    assert "Over 10% of the subjects in group learners change strategy, so the shares" in ending
    assert "An unfitted habit can look like a change." in ending
    said = html.unescape((out / "report.html").read_text().partition('<h2 id="switching"')[2])
    assert f"group learners, an estimated {learners:.0%}" in said
    assert re.search(r"theory of mind rose from an estimated \d+% in round 1 to", said)
    assert "No change over time is shown in their share with theory of mind." in said
    assert "change strategy among the subjects, group learners, so the prevalences" in said
    assert ADVICE in said
    assert_reads_well(printed, (out / "report.html").read_text(), most_words=190)


def test_the_report_lists_and_draws_the_switchers_under_their_own_names(run):
    page = (run[2] / "report.html").read_text()
    assert HOSTILE not in page
    assert re.search(r"biased to tom1</td><td>block (1, round [45]\d|2, round \d)<", page)
    assert "averaged over 0.002, 0.005, 0.0125, 0.03" in page
    drawn = texts_in((run[2] / "figures" / "switching_bands.svg").read_bytes())
    assert {"biased", "tom1", "missed"} <= set(drawn)
    assert any(line.startswith(f"subject {HOSTILE}") for line in drawn)
    shares = texts_in((run[2] / "figures" / "switching_family_shares_subject.svg").read_bytes())
    assert "theory_of_mind" in shares


@pytest.mark.parametrize(
    ("word", "challengers", "reading", "advises"),
    [
        ("adequate", False, "adequate as far as was checked", False),
        ("unclear", False, "unclear whether the fitted strategies are", True),
        ("inadequate", False, "These results cannot tell which", True),
        ("inadequate", True, "switchers can fail it too", False),
    ],
)
def test_switches_are_read_beside_the_check_of_adequacy(run, word, challengers, reading, advises):
    config = run[1].config
    model = config.switching.model_copy(update={"challengers": challengers})
    findings = replace(
        run[1],
        config=config.model_copy(update={"switching": model}),
        verdicts={("subject", group, "all"): Verdict(word, ()) for group in ("learners", "steady")},
    )
    answer, beside = " ".join(text.answer(findings)), " ".join(text.beside_adequacy(findings))
    assert reading in beside
    assert (ADVICE in answer) == (ADVICE in beside) == advises
    assert ("Switchers can also fail the check" in answer) == (word == "inadequate")
    assert ("it can mimic a habit" in answer) == challengers


def test_a_long_session_is_drawn_in_bins(run):
    config, steps = run[1].config, np.arange(1, 5002)
    rounds = pd.DataFrame(
        {"step": steps, "block": steps // 10, "action": "0", "other_action": None}
    )
    rounds = rounds.merge(pd.DataFrame({"strategy": STRATEGIES, "probability": 1 / 3}), "cross")
    rounds = rounds.assign(player="subject", subject="1", condition="all")
    svg = (
        figures.bands_figure(rounds, run[1].tables["switching"], config, palette_of(STRATEGIES, {}))
        .pictures()
        .files["svg"]
    )
    assert "round, counted through the blocks (means of 13 rounds)" in texts_in(svg)
    assert len(svg) < 300_000


def test_only_flagged_players_whom_the_ordinary_fit_explains_as_well_blame_the_grid(run):
    verdicts = ["changes_parameters", "changes_strategy", "no_change_found"]
    players = pd.DataFrame({"subject": [*"abc"], "verdict": verdicts, "log_evidence": -9})
    players = players.assign(player="subject", condition="all")
    # With two hopeless strategies, the mean evidence is 1.1 below that of the third.
    evidence = players.assign(strategy="tom1", log_evidence=[-7.8, -8.0, -1.0])
    others = [evidence.assign(strategy=name, log_evidence=-99.0) for name in STRATEGIES[:2]]
    (caveat,) = grid_caveats(players, pd.concat([evidence, *others]), run[1].config)
    assert "1 of 2" in caveat
    assert "finer grid: a. " in caveat


def test_the_notebook_warns_of_a_grid_that_is_too_coarse():
    values = {"learning_speed": 0.3, "temperature": 0.05}
    trials = tomfit.simulate("tom1", "nash", 400, 24, parameters=values)
    with pytest.warns(tomfit.TomfitWarning, match=r"Raise switching.cells .* now 9\."):
        tomfit.switching(trials, strategies=["tom1"], cells=9)


def test_the_notebook_warns_of_a_strategy_that_counts_her_moves():
    with pytest.warns(
        tomfit.TomfitWarning, match="under rule come from counts .* an approximation"
    ):
        tomfit.switching(block_of([0, 1, 1], [1, 1, 0]), strategies=["nash", "rule"])


def test_a_sampler_that_stops_early_warns_when_its_table_is_asked_for(monkeypatch):
    unreachable = Precision(frequency=1e-9, islands=2, particles=4)
    monkeypatch.setattr(population_shares, "PRECISION", unreachable)
    monkeypatch.setattr("tomfit.inference.group.exact.MOST_ISLANDS", 2)
    with warnings.catch_warnings(action="error"):
        found = tomfit.switching(tomfit.simulate("nash", "nash", 4, 5), strategies=STRATEGIES)
    with pytest.warns(tomfit.TomfitWarning, match="`converged` is false in shares"):
        assert not found.shares["converged"].all()


def test_many_sets_of_players_are_summed_up(run):
    tables = {
        name: pd.concat(run[1].tables[name].assign(condition=each) for each in "ab")
        for name in ("switching_prevalence", "switching_trends")
    }
    found = 2 * (run[1].tables["switching"]["log_bayes_factor"] > np.log(3)).sum()
    sentences = " ".join(text.answer(replace(run[1], tables=tables)))
    assert f"found in {found} of 48 subjects, counted once in each condition." in sentences
    assert "rose over time among the subjects, group learners, condition a, and the" in sentences


def test_a_summary_gives_intervals_and_no_share_that_is_mostly_the_prior(run):
    table = pd.DataFrame(
        {
            "condition": ["a", "b", "c"],
            "switching": [0.1, 0.5, 0.9],
            "switching_lower": [0.0, 0.02, 0.8],
            "switching_upper": [0.2, 0.98, 1.0],
        }
    )
    rest = run[1].tables["switching_prevalence"][:1].drop(columns=table.columns)
    tables = run[1].tables | {"switching_prevalence": rest.merge(table, "cross")}
    said = " ".join(text.answer(replace(run[1], tables=tables)))
    assert "say little of how many switch among the subjects, group learners, condition b." in said
    assert "from 10% (90% interval 0 to 20%) to 90% (90% interval 80 to 100%)." in said


def test_the_notebook_draws_the_figures_of_the_run(run):
    found, stored = tomfit.switching(study(), strategies=STRATEGIES), tomfit.load(run[2]).figures
    subject = pd.read_csv(run[2] / "figures" / "switching_bands.csv")["subject"][0]
    for name, figure in {
        "switching_strategy_shares_subject": found.figure(),
        "switching_family_shares_subject": found.figure(families=True),
        "switching_bands": found.figure(subject),
    }.items():
        assert figure._repr_png_() == stored[name]._repr_png_()
    with pytest.raises(tomfit.TomfitError, match='There is no subject "nobody"'):
        found.figure("nobody")


def test_the_csv_of_the_bands_has_her_probabilities_and_her_moves(run):
    table = pd.read_csv(run[2] / "figures" / "switching_bands.csv", dtype={"name": str})
    hers = f"subject == {table['subject'][0]!r}"
    rounds = run[1].tables["switching_rounds"].query(f"{hers} and strategy == 'tom1'")
    np.testing.assert_allclose(table.query("name == 'tom1'")["share"], rounds["probability"])
    moves = study().query(hers)["action"].astype("Float64")
    assert [*table.query("kind == 'own_move' and name == '1'")["share"]] == [*moves.fillna(0)]
    assert [*table.query("kind == 'block'")["first_step"]] == [1, 51]
