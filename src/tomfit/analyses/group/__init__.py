"""Group inference: how frequent each strategy and family is, and what differs."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from tomfit.analyses.analysis import Analysis, Inputs, Work
from tomfit.analyses.findings import Findings
from tomfit.analyses.group import answer, short_answer, summary
from tomfit.analyses.group.answer import partner_sentences
from tomfit.analyses.group.caveats import (
    STOPPED_EARLY,
    convergence_caveats,
    group_caveats,
    twin_caveats,
)
from tomfit.analyses.group.contrasts import (
    Contrasts,
    condition_contrasts,
    find_contrasts,
    group_contrasts,
)
from tomfit.analyses.group.individuals import NEAR_TIE, absolute_fit_table, near_tie_table
from tomfit.analyses.group.methods import SELECTION_REFERENCES, group_methods, selection_methods
from tomfit.analyses.group.populations import evidence_matrix, partner_columns, split
from tomfit.analyses.group.prevalence import prevalence_tables
from tomfit.analyses.group.schemas import SCHEMAS, frequency_schema
from tomfit.analyses.group.selection import (
    ModelSelection,
    select_families,
    select_models,
    selection_tables,
)
from tomfit.analyses.group.sensitivity import sensitivity_table
from tomfit.analyses.group.settings import GroupSettings, Question, family_numbers
from tomfit.analyses.group.standings import explained
from tomfit.analyses.group.summary import (
    condition_contrast_rows,
    frequency_rows,
    group_contrast_rows,
    persistence_rows,
    risk_sentence,
)
from tomfit.analyses.job import Job
from tomfit.data.scores.checks import check_comparable
from tomfit.inference.group.selector import METHODS
from tomfit.tables import Tables

__all__ = [
    "ANALYSIS",
    "NEAR_TIE",
    "SELECTION_REFERENCES",
    "STOPPED_EARLY",
    "Contrasts",
    "GroupSettings",
    "ModelSelection",
    "Question",
    "condition_contrast_rows",
    "condition_contrasts",
    "convergence_caveats",
    "evidence_matrix",
    "family_numbers",
    "find_contrasts",
    "frequency_rows",
    "frequency_schema",
    "group_caveats",
    "group_contrast_rows",
    "group_contrasts",
    "partner_columns",
    "partner_sentences",
    "persistence_rows",
    "risk_sentence",
    "select_families",
    "select_models",
    "selection_methods",
    "split",
    "twin_caveats",
]


def _prepare(inputs: Inputs) -> Work:
    config = inputs.config
    settings = config.bms.prior, [*config.families.items()], config.seed
    return Work((inputs.keys["evidence"], inputs.pairs, settings))


def _compare(job: Job) -> Tables:
    evidence, families, selector = job.table("evidence"), job.config.families, job.config.selector
    check_comparable(evidence[evidence["rounds"] > 0])
    selectors = [replace(selector, method=method) for method in METHODS]
    compared = find_contrasts(evidence, selectors, job.run.pairs)
    return {
        **prevalence_tables(evidence, families, job.run.pairs, selector.seed),
        **selection_tables(evidence, selector, families),
        "persistence": compared.persistence,
        "group_contrasts": compared.groups,
        "condition_contrasts": compared.conditions,
        "sensitivity": sensitivity_table(evidence, selector, families),
        "near_ties": near_tie_table(evidence),
        "absolute_fit": absolute_fit_table(evidence),
    }


def _caveats(findings: Findings) -> list[str]:
    tables = findings.tables
    return group_caveats(tables["evidence"], {name: tables[name] for name in SCHEMAS})


def _terminal(findings: Findings) -> list[str | pd.DataFrame]:
    table = summary.headline(findings)
    if len(table) <= short_answer.MOST_IN_FULL:
        return []
    return [summary.headline_caption(findings), table]


def _helpers() -> dict[str, object]:
    from tomfit.analyses.group import figures

    return {"sentences": answer, "summary": summary, "figures": figures, "explained": explained}


ANALYSIS = Analysis(
    name="group",
    schemas=SCHEMAS,
    compute=_compare,
    settings=GroupSettings,
    is_used_in_planning=True,
    prepare=_prepare,
    caveats=_caveats,
    answer=short_answer.paragraphs,
    closing=short_answer.hedges,
    terminal=_terminal,
    methods=group_methods,
    references=lambda config: SELECTION_REFERENCES,
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=20,
)
