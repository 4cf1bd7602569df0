"""The short answer's hedges and its bound, on tables whose truth is set here."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from markupsafe import Markup
from studies import write_study

from tomfit.analyses import adequacy, effects, power, recovery, switching
from tomfit.analyses.findings import Findings, Verdict
from tomfit.analyses.group.schemas import SCHEMAS
from tomfit.analyses.switching.population.prevalence import VERDICTS
from tomfit.config.file import load_config
from tomfit.report.terms import with_terms_explained
from tomfit.tables import tidy
from tomfit.tiger import analysis as tiger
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


def test_shares_are_said_to_be_the_populations(config):
    assert "estimates for the population" in said(findings_with(config, tables_of()))
    assert "population" not in said(findings_with(config, tables_of(subjects=1)))


def test_a_summed_up_answer_still_says_where_most_play_at_chance(config):
    sets = [tables_of(group=group) for group in "abc"]
    assert "chance" not in said(findings_with(config, *sets))
    sets[1]["absolute_fit"] = pd.concat([sets[1]["absolute_fit"].assign(verdict="at_chance")] * 16)
    answer = said(findings_with(config, *sets))
    assert "For most of the subjects in group b, no fitted strategy clearly beats chance" in answer


def answer_of(analysis, config=None, **tables):
    findings = Findings(config, tables, pd.DataFrame())
    parts = [analysis.opening(findings), *analysis.answer(findings), analysis.closing(findings)]
    return " ".join(sentence for part in parts for sentence in part)


def rows_of(*changes, **common):
    labels = {"player": "subject", "group": "all", "condition": "all", "converged": True}
    return pd.DataFrame(labels | common | change for change in changes or [{}])


def test_those_who_passed_the_check_are_named(config):
    verdicts = {"group": "a", "verdict": "unclear"}, {"group": "b", "verdict": "adequate"}
    answer = answer_of(adequacy.ANALYSIS, config, adequacy=rows_of(*verdicts, subjects=30))
    assert "For the subjects in group b, the fitted strategies passed" in answer


def test_one_player_is_not_many(config):
    table = rows_of(verdict="unclear", subjects=1)
    assert "many" not in answer_of(adequacy.ANALYSIS, config, adequacy=table)


def effects_answer(*changes):
    """By default theory of mind is clearly higher in group b than in a, with the check too."""
    effect = {"question": 1, "strategy": None, "outcome": "theory_of_mind", "term": "group"}
    ends = {"lower": 1, "upper": 2, "checked_lower": 1, "checked_upper": 2, "checked_effect": 1.5}
    rows = rows_of(*changes, **effect, **ends, level="b", reference="a", adjusted_for=[])
    curves = rows_of(*({"level": level} for level in "abcd"), **effect, mean=0.5)
    return answer_of(effects.ANALYSIS, effects=rows, effect_curves=curves)


@pytest.mark.parametrize(
    ("upper", "ending"),
    [(1, "but not clearly once habits"), (-1, "but the reverse once habits")],
)
def test_an_effect_says_what_the_check_does_to_it(upper, ending):
    assert ending in effects_answer({"checked_lower": -2, "checked_upper": upper})


def test_a_null_effect_says_what_it_was_adjusted_for():
    null = {"term": "age", "lower": -1, "adjusted_for": ["group"]}
    assert effects_answer({}, null).endswith(
        "; it shows no clear change with age, adjusted for group."
    )
    many = effects_answer(*({"level": level} for level in "bcd"), null)
    assert "3 clear effects; the subjects' use of theory of mind shows no clear" in many


def switching_answer(config, reached=30, **changes):
    shares = {"switching": 0.5, "switching_lower": 0.4, "switching_upper": 0.6}
    changing = {"changing_strategy": 0.4, "changing_strategy_lower": 0.3}
    prevalence = rows_of(changes, subjects=30, **shares, **changing)
    prevalence = prevalence.assign(**dict.fromkeys(VERDICTS, 1))
    families = {"family": "theory_of_mind"}, {"family": "randomising"}
    trends = rows_of(*families, verdict="rose", late_step=80, subjects=reached)
    return answer_of(
        switching.ANALYSIS, config, switching_prevalence=prevalence, switching_trends=trends
    )


def test_switching_is_claimed_for_no_more_than_was_found(config):
    usual = switching_answer(config)
    assert "rose over time among the subjects. Over 10% of the subjects change strategy" in usual
    assert "only those who played long enough" in switching_answer(config, reached=12)
    assert "10%" not in switching_answer(config, reached=1, subjects=1)
    one_fitted = switching_answer(config, changing_strategy=None, changing_strategy_lower=0)
    assert "who change their parameters is 50%" in one_fitted


def test_a_plan_that_misses_its_target_says_by_how_much():
    rates = {"power": 0.3, "power_lower": 0.2, "power_upper": 0.4, "checked_power": float("nan")}
    alarms = dict.fromkeys(["false_alarm", "false_alarm_lower", "false_alarm_upper"], 0.02)
    design = {"question": "leader", "assuming": "", "design": "40 rounds", "subjects": 10}
    plan = SimpleNamespace(plan=SimpleNamespace(power=0.8, false_alarm=0.05))
    table = rows_of(**design, **rates, **alarms, is_smallest=False)
    answer = answer_of(power.ANALYSIS, plan, power=table)
    assert "The strongest is 10 subjects, 40 rounds, with power 30% (20-40)" in answer


def test_an_accuracy_says_when_its_players_came_from_the_priors(tmp_path):
    config = load_config(
        write_study(tmp_path, strategies=["nash", "tom1"], recovery={"players": 4})
    )
    designs = rows_of(
        design=config.recovery_names[0], accuracy=0.9, fitted_accuracy=None, parameters="prior"
    )
    answer = answer_of(recovery.ANALYSIS, config, designs=designs)
    assert "90% of players drawn from the priors" in answer


def test_a_belief_without_a_rival_is_not_called_preferred():
    def answer(other):
        fits = (
            {"fit": "social_1", "belief": "social", "is_preferred": True, "difference": 0},
            {"fit": f"{other}_2", "belief": other, "is_preferred": False, "difference": 99},
        )
        comparison = rows_of(*fits, difference_error=1.0, pair_error=1.0)
        none = pd.DataFrame(columns=["fit", "scale", "lower", "upper"])
        return answer_of(
            tiger.ANALYSIS, tiger_comparison=comparison, tiger_threshold_contrasts=none
        )

    assert answer("social").startswith("The only fitted model of belief")
    assert answer("beta").startswith("The preferred model of belief")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("group recovery, by family income", []),
        ("subject SE, in condition high power", []),
        ("That does not rule out a Bayes factor", ["Bayes factor"]),
        ("rule and bayes tie within a nat (SE 2)", ["rule", "bayes", "Nats", "SE"]),
        ("with 95% intervals", ["95% interval"]),
    ],
)
def test_labels_and_ordinary_words_are_not_taken_for_terms(text, terms):
    strategies = [SimpleNamespace(name=name, meaning="a way") for name in ("rule", "bayes")]
    strategies[1].meaning = "another"
    body = Markup("<p>{}</p>").format(text)
    page = with_terms_explained(body, strategies, ["recovery", "family income"])
    assert re.findall("<dfn>(.*?)</dfn>", page) == terms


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
