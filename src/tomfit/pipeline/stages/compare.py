"""Group inference on the combined evidence."""

from dataclasses import replace

from tomfit.data.scores.checks import check_comparable
from tomfit.inference.group.selector import METHODS, Selector
from tomfit.pipeline.group.contrasts import contrasts
from tomfit.pipeline.group.individuals import absolute_fit_table, near_tie_table
from tomfit.pipeline.group.selection import selection_tables
from tomfit.pipeline.group.sensitivity import sensitivity_table
from tomfit.pipeline.stages.job import Job


def run(job: Job) -> None:
    evidence, families = next(job.read("evidence")), job.config.families
    check_comparable(evidence[evidence["rounds"] > 0])
    selector = Selector(job.config.bms.prior, seed=job.config.seed)
    compared = contrasts(evidence, [replace(selector, method=method) for method in METHODS])
    tables = selection_tables(evidence, selector, families) | {
        "group_contrasts": compared.groups,
        "condition_contrasts": compared.conditions,
        "sensitivity": sensitivity_table(evidence, selector, families),
        "near_ties": near_tie_table(evidence),
        "absolute_fit": absolute_fit_table(evidence),
    }
    for name, table in tables.items():
        job.write(name, table)
