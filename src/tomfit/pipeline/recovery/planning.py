"""The planner's table: power and false alarms for each design, and the smallest that will do."""

import numpy as np
import pandas as pd

from tomfit.pipeline.group.settings import family_numbers
from tomfit.pipeline.recovery.assessment import Assessment
from tomfit.pipeline.recovery.settings import Planning
from tomfit.strategies.catalogue import default_families
from tomfit.validation.classification import proportion
from tomfit.validation.power import Expectation, count_yeses


def power_table(one: Assessment, plan: Planning) -> pd.DataFrame:
    def shares(population: dict[str, float] | None) -> np.ndarray:
        return np.array([(population or {}).get(name, 0.0) for name in one.config.names])

    names, strategies = one.config.names, one.config.built_strategies
    # Of equal shares, the one written first counts as the larger.
    ranked = [*sorted(plan.population, key=plan.population.__getitem__, reverse=True), *names]
    leader, *rest = map(names.index, dict.fromkeys(ranked))
    # As a run would report them, unless the user's own families leave no such family.
    families = one.config.families
    if "theory_of_mind" not in families:
        families = default_families(strategies)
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
    hits, alarms = np.transpose(
        [
            count_yeses(
                one.pool, question, expected, subjects, plan.studies, one.random(question, subjects)
            )
            for question, subjects in table
        ]
    )
    studies = np.array(plan.studies)
    return table.to_frame(index=False).assign(
        opponent=one.facts["opponent"],
        assuming=f"parameters {one.facts['parameters']}, noise {one.design.noise:g}",
        rounds=(one.design.rounds or 0) * plan.blocks,
        studies=plan.studies,
        **proportion("power", hits, studies),
        **proportion("false_alarm", alarms, studies),
        reaches_target=(hits / studies >= plan.power) & (alarms / studies <= plan.false_alarm),
        is_smallest=False,
    )


def mark_smallest(power: pd.DataFrame) -> pd.DataFrame:
    """Mark the design that reaches the target in the fewest rounds overall.

    There is one for each question and assumption: no one can choose her subjects' noise.
    """
    ranked = power.assign(size=power["subjects"] * power["rounds"])[power["reaches_target"]]
    ranked = ranked.sort_values(["size", "power"], ascending=[True, False], kind="stable")
    return power.assign(
        is_smallest=power.index.isin(ranked.groupby(["question", "assuming"]).head(1).index)
    )
