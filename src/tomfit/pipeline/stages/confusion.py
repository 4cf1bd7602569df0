"""Count how often each strategy's simulated players were taken for each other strategy."""

from collections import Counter
from itertools import product

import pandas as pd

from tomfit.pipeline.stages.job import Job

_CELL = ["design", "generator", "fitted"]


def run(job: Job) -> None:
    names = job.config.names
    counts = Counter(dict.fromkeys(product([job.plan["design"]["name"]], names, names), 0))
    for batch in job.read("recovered"):
        counts.update(batch.value_counts(_CELL).to_dict())
    rows = [(*cell, count) for cell, count in counts.items()]
    job.write("confusion", pd.DataFrame(rows, columns=[*_CELL, "count"]))
