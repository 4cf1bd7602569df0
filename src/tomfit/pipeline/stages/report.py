"""Write the report."""

import pandas as pd

from tomfit.pipeline.caveats import run_caveats
from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.tables import read_table
from tomfit.report.page import render_report


def run(job: Job) -> None:
    tables = {path.stem: read_table(path) for path in job.inputs if path.suffix == ".parquet"}
    if job.plan["data"]:
        tables["data"] = pd.DataFrame(job.plan["data"]["overview"])
    page = render_report(
        tables, job.plan["provenance"], run_caveats(tables, job.plan), job.config.families
    )
    with job.writing("report.html") as partial:
        partial.write_text(page, encoding="utf-8")
