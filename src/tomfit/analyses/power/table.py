"""The planner's table: power and false alarms for each design, and the smallest that will do."""

import numpy as np
import pandas as pd
import pyarrow as pa

from tomfit.analyses.adequacy import families_of_mind
from tomfit.analyses.group import family_numbers
from tomfit.analyses.job import Job
from tomfit.analyses.power import challenged
from tomfit.analyses.power.effect_questions import ParameterPool, UsePool
from tomfit.analyses.power.questions import EFFECT_QUESTIONS, Expectation, Question, count_yeses
from tomfit.analyses.power.settings import Planning, PowerSettings
from tomfit.analyses.recovery import Assessment, assessments, proportion, seconds_a_subject
from tomfit.store.run import Case
from tomfit.tables import schema, with_interval

_POWER = schema(
    "question design opponent assuming",
    f"{with_interval('power')} {with_interval('false_alarm')}",
    "rounds subjects studies",
    "reaches_target is_smallest",
)
_CHALLENGED = schema(real=" ".join(map(with_interval, challenged.COLUMNS)))
SCHEMAS = {"power": pa.unify_schemas([_POWER, _CHALLENGED])}
# In model selections of one group, under the expectation and its null. Two groups are fitted apart
# and together. The regressions' costs were measured, for nine strategies and for two parameters.
_COSTS = {
    "leader": 2,
    "theory_of_mind": 2,
    "groups": 8,
    "theory_of_mind_effect": 20,
    "parameter_effect": 20,
}


def simulate_studies(job: Job) -> None:
    """Run the rule `simulate_studies`, for one of the planner's designs."""
    tables = [_power_table(judged, job.config.plan) for judged in assessments(job)]
    job.write({"power": pd.concat(tables)}, SCHEMAS)


def studies_seconds(config: PowerSettings, case: Case) -> float:
    assert config.plan is not None
    groups = sum(_COSTS[question] for question in config.plan.question)
    groups += 1 + 2 * len(config.challengers) if config.plan.challengers else 0
    subjects = groups * config.plan.studies * sum(config.plan.subjects)
    return subjects * seconds_a_subject(config.bms.prior, len(config.names))


def _power_table(judged: Assessment, plan: Planning) -> pd.DataFrame:
    def shares(population: dict[str, float] | None) -> np.ndarray:
        return np.array([(population or {}).get(name, 0.0) for name in judged.config.names])

    names = judged.config.names
    # Of equal shares, the one written first counts as the larger.
    population = plan.population or {}
    ranked = [*sorted(population, key=population.__getitem__, reverse=True), *names]
    leader, *rest = map(names.index, dict.fromkeys(ranked))
    families = families_of_mind(judged.config)
    expected = Expectation(
        shares(plan.population),
        shares(plan.other_population),
        leader,
        next(iter(rest), leader),
        family_numbers(families, names),
        [*families, "theory_of_mind"].index("theory_of_mind"),
        plan.least_share,
    )
    table = pd.MultiIndex.from_product(
        [plan.question, plan.subjects], names=["question", "subjects"]
    )
    pools: dict[Question, ParameterPool | UsePool] = {}
    if plan.effect:
        pools["parameter_effect"] = ParameterPool.of(judged, plan.effect)
    if "theory_of_mind_effect" in plan.question:
        pools["theory_of_mind_effect"] = UsePool.of(judged, expected)

    def count(question: Question, subjects: int) -> tuple[int, int]:
        sizes = subjects, plan.studies, judged.random(question, subjects)
        if question in pools:
            return pools[question].count_effects(*sizes)
        return count_yeses(judged.pool, question, expected, *sizes)

    hits, alarms = np.transpose([count(question, subjects) for question, subjects in table])
    studies = np.array(plan.studies)
    power = table.to_frame(index=False).assign(
        design=judged.facts["design"],
        opponent=judged.facts["opponent"],
        assuming=f"parameters {judged.facts['parameters']}, noise {judged.design.noise:g}",
        rounds=(judged.design.rounds or 0) * plan.blocks,
        studies=plan.studies,
        **proportion("power", hits, studies),
        **proportion("false_alarm", alarms, studies),
        is_smallest=False,
    )
    # An effect's interval raises false alarms in 5% by design, so with that target chance would
    # decide. Such a design fails only if its rate is surely too high.
    is_effect = power["question"].isin(EFFECT_QUESTIONS)
    false_alarms = power["false_alarm_lower"].where(is_effect, power["false_alarm"])
    power["reaches_target"] = (power["power"] >= plan.power) & (false_alarms <= plan.false_alarm)
    return _with_challengers(power, judged, expected, plan)


def _with_challengers(
    power: pd.DataFrame, judged: Assessment, expected: Expectation, plan: Planning
) -> pd.DataFrame:
    """Where the plan asks for it, a design must also reach the target under the check."""
    is_asked = (power["question"] == "theory_of_mind") & plan.challengers
    asked = power[is_asked]
    counts = [
        challenged.count_challenged_yeses(judged, expected, subjects, plan.studies)
        for subjects in asked["subjects"]
    ]
    yeses = pd.DataFrame(counts, asked.index, challenged.COLUMNS)
    for name in challenged.COLUMNS:
        shares = proportion(name, yeses[name], np.array(plan.studies))
        power = power.join(pd.DataFrame(shares, asked.index))
    fails = (power["checked_power"] < plan.power) | (
        power["checked_challenger_alarm"] > plan.false_alarm
    )
    return power.assign(reaches_target=power["reaches_target"] & ~fails)


def mark_smallest(power: pd.DataFrame) -> pd.DataFrame:
    """Mark the design that reaches the target in the fewest rounds overall.

    There is one for each question and assumption: no one can choose her subjects' noise.
    """
    ranked = power.assign(size=power["subjects"] * power["rounds"])[power["reaches_target"]]
    ranked = ranked.sort_values(["size", "power"], ascending=[True, False], kind="stable")
    return power.assign(
        is_smallest=power.index.isin(ranked.groupby(["question", "assuming"]).head(1).index)
    )
