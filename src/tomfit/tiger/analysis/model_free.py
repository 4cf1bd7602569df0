"""Hints taken, prediction accuracy and identical actions, with pairs as the unit."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from tomfit.tables import tidy
from tomfit.tiger.analysis.schemas import TIGER_SCHEMAS
from tomfit.tiger.contexts import ordered
from tomfit.tiger.pair_means import difference_of_means, mean_interval
from tomfit.tiger.rules import LISTEN, UNKNOWN

PAIR = ["context", "pair"]
MEASURES = ["hints", "prediction_accuracy", "identical_actions"]


def model_free_tables(steps: pd.DataFrame) -> dict[str, pd.DataFrame]:
    pairs = tidy(TIGER_SCHEMAS["tiger_pairs"], _pair_rows(steps))
    return {
        "tiger_pairs": pairs,
        "tiger_measures": tidy(TIGER_SCHEMAS["tiger_measures"], _measure_rows(pairs)),
        "tiger_contrasts": tidy(TIGER_SCHEMAS["tiger_contrasts"], _contrast_rows(pairs, steps)),
    }


def _pair_rows(steps: pd.DataFrame) -> Iterator[dict[str, object]]:
    action, other, prediction = steps["action"], steps["partner_action"], steps["prediction"]
    # A time-out is recorded as listening, which would pass for agreement.
    both_chose = steps["is_choice"] & ~steps["partner_timed_out"]
    by_step = steps[[*PAIR, "subject"]].assign(
        hints=steps["hints"].astype(float).where(steps["is_choice"] & (action != LISTEN)),
        prediction_accuracy=(prediction == other)
        .astype(float)
        .where((other != UNKNOWN) & (prediction != UNKNOWN)),
        identical_actions=(action == other).astype(float).where((other != UNKNOWN) & both_chose),
    )
    by_subject = by_step.groupby([*PAIR, "subject"], observed=True).mean()
    for measure in MEASURES:
        for (context, pair), values in by_subject[measure].dropna().groupby(PAIR, observed=True):
            yield {
                "context": context,
                "pair": pair,
                "measure": measure,
                "value": values.mean(),
                "subjects": len(values),
            }


def _measure_rows(pairs: pd.DataFrame) -> Iterator[dict[str, object]]:
    for measure, rows in pairs.groupby("measure", sort=False):
        for context in ordered(rows["context"]):
            values = rows.loc[rows["context"] == context, "value"].to_numpy()
            estimate = dict(zip(("mean", "lower", "upper"), mean_interval(values), strict=True))
            yield {"context": context, "measure": measure, "pairs": len(values), **estimate}


def _contrast_rows(pairs: pd.DataFrame, steps: pd.DataFrame) -> Iterator[dict[str, object]]:
    # A pair is known by its members, since each context may number its pairs from 1.
    members = steps.groupby(PAIR, observed=True)["subject"].unique().map(frozenset)
    numbers = pd.Series(pd.factorize(members)[0], members.index, name="people")
    for measure, rows in pairs.join(numbers, on=PAIR).groupby("measure", sort=False):
        values = rows.pivot_table(index="people", columns="context", values="value")
        for context, versus in combinations(ordered(values.columns), 2):
            first, second = values[context], values[versus]
            yield {
                "measure": measure,
                "context": context,
                "versus": versus,
                "pairs": first.count(),
                "versus_pairs": second.count(),
                "shared_pairs": (first + second).count(),
                **difference_of_means(first.to_numpy(), second.to_numpy())._asdict(),
            }
