"""`tomfit bms`."""

import json
import sys
from argparse import Namespace
from functools import cache
from typing import Any

import pandas as pd

from tomfit.analyses.group import (
    STOPPED_EARLY,
    ModelSelection,
    Question,
    condition_contrast_rows,
    evidence_matrix,
    find_contrasts,
    frequency_rows,
    group_caveats,
    group_contrast_rows,
    persistence_rows,
    risk_sentence,
    select_models,
    split,
)
from tomfit.cli.terminal import say, show_frame
from tomfit.data.scores.files import load_evidence
from tomfit.data.scores.names import families_as_spelled
from tomfit.data.units import POPULATION
from tomfit.errors import TomfitError
from tomfit.report.phrases import population_title
from tomfit.settings.faults import validated
from tomfit.workflow.compile_notice import COMPILE_NOTICE, when_compiling

# A table of scores does not say who played whom.
_OF_PAIRS = ["pairs", "widening"]


def main(options: Namespace) -> None:
    # A script may take whatever it finds on stderr for a warning.
    tell = cache(lambda: say(COMPILE_NOTICE, sys.stderr) if sys.stderr.isatty() else None)
    with when_compiling(tell):
        _compare(options)


def _compare(options: Namespace) -> None:
    settings = {"prior": options.prior, "method": options.method, "seed": options.seed}
    question = validated(Question, settings | {"families": _families(options.family)})
    evidence, notes = load_evidence(options.table, options.kind, options.models_in, options.sheet)
    families, merged = families_as_spelled(question.families_of(evidence), evidence["strategy"])
    notes += merged
    results = [
        (labels, select_models(evidence_matrix(rows), question.selector, families))
        for labels, rows in split(evidence, POPULATION)
    ]
    compared = find_contrasts(evidence, [question.selector], pairs={})
    notes += group_caveats(evidence, vars(compared))
    if not all(result.all_converged for _, result in results):
        notes.append(STOPPED_EARLY.format(where=""))
    read = {
        "subjects": evidence["subject"].nunique(),
        "models": evidence["strategy"].nunique(),
        "kind": options.kind or "log_evidence",
    }
    if options.json:
        answer = {
            "populations": [labels | _as_json(result) for labels, result in results],
            "group_contrasts": compared.groups.to_dict("records"),
            "condition_contrasts": compared.conditions.to_dict("records"),
            "persistence": compared.persistence.drop(columns=_OF_PAIRS).to_dict("records"),
        }
        print(json.dumps(read | settings | answer | {"warnings": notes}, indent=1, default=str))
    else:
        say("Read {subjects} subjects and {models} models, scored by {kind}.".format(**read))
        say(f"Method: {question.method}. Prior count: {question.prior}.")
        for labels, result in results:
            say(f"\n{population_title(**labels)} (n = {len(result.assignments)})")
            _show(result, "model")
        show_frame(group_contrast_rows(compared.groups))
        show_frame(persistence_rows(compared.persistence))
        show_frame(condition_contrast_rows(compared.conditions))
    for note in notes:
        say(f"Warning: {note}", sys.stderr)


def _families(options: list[str]) -> dict[str, list[str]] | None:
    families: dict[str, list[str]] = {}
    for option in options:
        name, _, members = option.partition("=")
        if not members:
            raise TomfitError(f"--family {option}: write it as NAME=MODEL,MODEL.")
        families.setdefault(name, []).extend(member.strip() for member in members.split(","))
    return families or None


def _show(result: ModelSelection, kind: str) -> None:
    rows = result.as_rows()
    show_frame(frequency_rows(rows, rows.columns[0]).rename(columns={"strategy": kind}))
    say(risk_sentence(rows))
    if result.families:
        _show(result.families, "family")


def _as_json(result: ModelSelection) -> dict[str, Any]:
    def by_row(table: pd.DataFrame) -> dict[str, Any]:
        return table.rename(index=str, columns=str).to_dict("index")

    return {
        "subjects": len(result.assignments),
        "table": by_row(result.table),
        "omnibus_risk": result.omnibus_risk,
        "risk_error": result.risk_error,
        "log_bayes_factor": result.log_bayes_factor,
        "converged": result.converged,
        "assignments": by_row(result.assignments),
        "families": result.families and _as_json(result.families),
    }
