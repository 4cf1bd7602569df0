"""The planner's table: power and false alarms for each design, and the smallest that will do."""

import numpy as np
import pandas as pd

from tomfit.pipeline.recovery.assessment import Assessment
from tomfit.pipeline.recovery.settings import Planning
from tomfit.validation.classification import proportion
from tomfit.validation.power import Expectation, count_yeses


def power_table(one: Assessment, plan: Planning) -> pd.DataFrame:
    def shares(population: dict[str, float] | None) -> np.ndarray:
        return np.array([(population or {}).get(name, 0.0) for name in one.config.names])

    expected = Expectation(
        shares(plan.population),
        shares(plan.other_population),
        np.array([strategy.has_theory_of_mind for strategy in one.config.built_strategies]),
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
        rounds=(one.design.rounds or 0) * plan.blocks,
        studies=plan.studies,
        **proportion("power", hits, studies),
        **proportion("false_alarm", alarms, studies),
        reaches_target=(hits / studies >= plan.power) & (alarms / studies <= plan.false_alarm),
        is_smallest=False,
    )


def mark_smallest(power: pd.DataFrame) -> pd.DataFrame:
    """Mark, for each question, the design that reaches the target in the fewest rounds overall."""
    ranked = power.assign(size=power["subjects"] * power["rounds"])[power["reaches_target"]]
    ranked = ranked.sort_values(["size", "power"], ascending=[True, False], kind="stable")
    return power.assign(is_smallest=power.index.isin(ranked.groupby("question").head(1).index))
