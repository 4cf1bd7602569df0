"""The check through the real workflow: what is said first, what it costs, and recovery."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from making import block_of
from reports import assert_reads_well
from studies import in_process, stored_fits, tables_in, write_study

pytestmark = pytest.mark.xdist_group("adequacy")

SETTINGS = {
    "strategies": ["nash", "tom0", "tom1"],
    "recovery": {"players": 20, "studies": 0, "opponent": "tom0"},
    "report": {"subjects": ["0"]},
}


def avoiders():
    """Twenty people who avoid their last three moves. The opponents' last moves are missed."""
    random = np.random.default_rng(0)
    moves = random.choice([-1, 1], (20, 163))
    for step in range(3, 163):
        log_odds = -0.7 * moves[:, step - 3 : step].sum(axis=1)
        moves[:, step] = np.where(random.logistic(size=20) < log_odds, 1, -1)
    others = random.integers(2, size=(20, 160)).astype(float)
    others[:, 120:] = np.nan
    return pd.concat(
        block_of((hers[3:] > 0).astype(int), theirs, subject=subject)
        for subject, (hers, theirs) in enumerate(zip(moves, others, strict=True))
    )


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One folder's output, tables and stored fits: without the check, and then with it."""
    folder, found = tmp_path_factory.mktemp("avoiders"), []
    for is_on in (False, True):
        config = write_study(folder, avoiders(), adequacy=is_on, **SETTINGS)
        printed = in_process("run", config, "--out", folder / "out")
        found.append((printed, tables_in(folder / "out"), stored_fits(folder / "out")))
    return *found, (folder / "out" / "report.html").read_text()


def test_the_terminal_and_the_first_paragraph_lead_with_the_verdict(runs):
    _, (printed, tables, _), page = runs
    row = tables["adequacy"].iloc[0]
    first = html.unescape(re.search(r"<p\b.*?</p>", page, re.DOTALL)[0])
    ending = " ".join(printed.rpartition("jobs done\n")[2].split())
    for text in (ending, first.removeprefix("<p>")):
        assert text.startswith("The fitted strategies are inadequate for the subjects: ")
        assert "she avoids her own recent moves" in text
        assert "does not rule out theory of mind" in text
    assert f"allowing for habits, an estimated {row['theory_of_mind']:.0%} (" in ending
    assert f"{row['theory_of_mind_unchecked']:.0%} (90%" not in ending
    assert f"would be put at {row['theory_of_mind_unchecked']:.0%}" in page
    assert "What to do where they are inadequate" in page
    assert row["theory_of_mind"] < 0.15 < 0.4 < row["theory_of_mind_unchecked"]
    assert "clearly" not in page
    assert_reads_well(printed, page, most_words=150)


def test_the_check_adds_tables_and_fits_and_changes_none(runs):
    (_, before, fits_before), (_, after, fits_after), _ = runs
    assert after.keys() - before.keys() == {"adequacy", "behaviour"}
    assert fits_before.items() < fits_after.items()
    for name in before.keys() - {"challenger_credit"}:
        pd.testing.assert_frame_equal(after[name], before[name], check_exact=True, obj=name)
    families = after["family_prevalence"].query("family == 'theory_of_mind'")
    assert after["adequacy"]["theory_of_mind_unchecked"].item() == families["frequency"].item()


def test_recovery_leads_with_the_fitted_players_and_counts_credited_challengers(runs):
    _, (_, tables, _), page = runs
    design = tables["designs"].iloc[0]
    fitted = f"{design['fitted_accuracy']:.0%} of the time, for players at the parameters"
    assert page.index(fitted) < page.index(f"drawn from the priors it is {design['accuracy']:.0%}")
    credit = tables["challenger_credit"].set_index("generator")
    assert credit["players"].tolist() == [20] * 5 + [100]
    assert (credit["checked_credited"] <= credit["credited"]).all()
    assert credit.loc["all", "checked_share"] < credit.loc["all", "share"] / 2
