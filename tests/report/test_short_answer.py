"""The short answer's hedges and its bound, on tables whose truth is set here."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from markupsafe import Markup
from studies import write_study

from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.group.schemas import SCHEMAS
from tomfit.config.file import load_config
from tomfit.report.terms import with_terms_explained
from tomfit.tables import tidy
from tomfit.workflow.findings import short_answer


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answer")
    return load_config(write_study(folder, strategies=["nash", "tom1"], recovery=False))


def tables_of(player="subject", group="all", sure=0.99, scored="marginal", rival="tom1", **changes):
    """One set of 30 players, 70% of whom use tom1."""
    shares = pd.DataFrame(
        {
            "strategy": ["nash", "tom1"],
            "family": ["randomising", "theory_of_mind"],
            "frequency": [0.3, 0.7],
            "lower": [0.2, 0.6],
            "upper": [0.4, 0.8],
            "protected_exceedance": [1 - sure, sure],
        }
    ).assign(**{"subjects": 30, "pairs": 30, "widening": 1.0, "converged": True} | changes)
    tables = {
        "prevalence": shares,
        "family_prevalence": shares,
        "absolute_fit": pd.DataFrame(
            [{"strategy": "tom1", "runner_up": "nash", "verdict": "tied"}]
        ),
        "sensitivity": pd.DataFrame([{"evidence": scored, "strategy": rival}]),
    }
    labels = {"player": player, "group": group, "condition": "all"}
    return {name: table.assign(**labels) for name, table in tables.items()}


def findings_with(config, *sets):
    tables = {name: tidy(schema, []) for name, schema in SCHEMAS.items()}
    tables |= {name: pd.concat(each[name] for each in sets) for name in sets[0]}
    return Findings(config, tables, pd.DataFrame())


def said(findings):
    return " ".join(short_answer(findings, 0, 0))


@pytest.mark.parametrize(
    ("changes", "hedge"),
    [
        ({"sure": 0.8}, "is probably tom1"),
        ({"sure": 0.6}, "no strategy clearly leads"),
        ({"subjects": 1}, "the only subject is tom1 (theory of mind of order 1), but nash does"),
        ({"converged": False}, "did not converge"),
        ({"pairs": 15, "widening": 1.4}, "Partners are not independent"),
        ({"pairs": 2, "widening": float("nan")}, "Partners are not independent"),
        ({"scored": "bic", "rival": "nash"}, "can change the leader among the subjects"),
    ],
)
def test_a_hedge_stands_just_where_it_is_due(config, changes, hedge):
    assert hedge in said(findings_with(config, tables_of(**changes)))
    assert hedge not in said(findings_with(config, tables_of()))


@pytest.mark.parametrize("word", ["unclear", "inadequate"])
def test_under_a_doubt_the_share_is_the_one_that_survives_the_check(config, word):
    findings = findings_with(config, tables_of())
    assert "70% (90% interval 60 to 80%) use theory of mind" in said(findings)
    verdicts = {("subject", "all", "all"): Verdict(word, (0.1, 0.02, 0.3))}
    doubted = said(replace(findings, verdicts=verdicts))
    assert re.findall(r"(\d+)% \([^)]*\) use theory of mind", doubted) == ["10"]
    assert "clearly" not in doubted


def test_subjects_come_before_opponents(config):
    answer = said(findings_with(config, tables_of("opponent"), tables_of("subject")))
    assert answer.index("30 subjects") < answer.index("30 opponents")


def test_forty_groups_take_no_more_words_than_four(config):
    def answer(groups):
        sets = [tables_of(group=str(n), sure=0.99 if n % 2 else 0.5) for n in range(groups)]
        return said(findings_with(config, *sets))

    assert "clearly leads in 20 of the 40 groups" in answer(40)
    assert len(answer(40).split()) == len(answer(4).split()) < 100


def test_a_term_is_explained_once_but_again_after_a_fold():
    fold = "<details><summary>More</summary><p>2 nats</p></details>"
    page = with_terms_explained(Markup(f"{fold}<p>3 nats</p><p>4 nats</p>{fold}"), [])
    assert re.findall(r"\d(?= nats</p>)|<dfn>Nats", page) == [
        "2",
        "<dfn>Nats",
        "3",
        "<dfn>Nats",
        "4",
        "2",
    ]
