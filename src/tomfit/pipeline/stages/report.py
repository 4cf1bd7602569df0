"""Write the report, its figures, and the tables as CSV."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from tomfit.pipeline.caveats import run_caveats
from tomfit.pipeline.reporting.rounds import example_units, regressor_units, replayed
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import shard_trials
from tomfit.report.page import render_report
from tomfit.report.spreadsheets import write_csv
from tomfit.study.fitting import in_order
from tomfit.tables import read_table, write_arrow


def run(job: Job) -> None:
    config = job.config
    tables = {path.stem: read_table(path) for path in job.inputs if path.suffix == ".parquet"}
    if config.report.regressors:
        units = regressor_units(tables["absolute_fit"], config.report.regressors)
        tables["rounds"] = _rounds(job, units, tables)
        arrow = pa.Table.from_pandas(tables["rounds"], preserve_index=False)
        write_arrow(arrow, job.folder / "rounds.parquet", {"table": "rounds"})
        job.note_written(["rounds.parquet"])
    for name in (name for name, table in tables.items() if len(table)):
        with job.writing(f"tables/{name}.csv") as partial:
            write_csv(tables[name], partial)
    caveats = run_caveats(tables, job.plan)
    if job.plan["data"]:
        tables["data"] = pd.DataFrame(job.plan["data"]["overview"])
        units = example_units(tables["absolute_fit"], config.report.subjects)
        tables["examples"] = _rounds(job, units, tables)
    report = render_report(
        tables, job.plan["provenance"], caveats, config.built_strategies, config.families
    )
    figures = {f"figures/{name}": svg for name, svg in report.figures.items()}
    for name, content in {"report.html": report.html.encode(), **figures}.items():
        with job.writing(name) as partial:
            partial.write_bytes(content)


def _rounds(job: Job, units: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    shards = (read_table(shard_trials(shard)) for shard in job.plan["shards"])
    parts = [
        part
        for trials in shards
        for part in replayed(trials, units, tables["parameters"], job.config)
    ]
    # Strategies bring their own columns, whose order must not depend on the shards.
    parts.sort(key=lambda part: (job.config.names.index(part["strategy"][0]), list(part)))
    return in_order(parts, job.config.names)
