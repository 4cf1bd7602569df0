"""What the analyses of a run say together."""

from collections import ChainMap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from tomfit.analyses.caveats import model_caveats
from tomfit.analyses.findings import Findings
from tomfit.analyses.methods import model_sentences, software_sentence, sources_of
from tomfit.citations import Citation
from tomfit.config.model import Config
from tomfit.store.run import Run
from tomfit.tables import read_table


def findings_of(run: Run, config: Config, paths: Iterable[Path]) -> Findings:
    large = {name for analysis in config.analyses for name in analysis.large_tables}
    tables = {path.stem: read_table(path) for path in paths if path.stem not in large}
    findings = Findings(config, tables, pd.DataFrame(run.overview))
    verdicts = ChainMap(*(dict(analysis.verdicts(findings)) for analysis in config.analyses))
    return replace(findings, verdicts=verdicts)


def short_answer(findings: Findings, warnings: int, notes: int) -> list[str]:
    """Return the paragraphs that open the report and end the terminal."""
    config = findings.config
    analyses = sorted(config.analyses, key=lambda analysis: analysis.position)
    opening = [sentence for analysis in analyses for sentence in analysis.opening(findings)]
    answers = [paragraph for analysis in analyses for paragraph in analysis.answer(findings)]
    closing = [sentence for analysis in analyses for sentence in analysis.closing(findings)]
    if config.data and not config.recovery_names:
        closing.append("No simulation checked how often this design names the right strategy.")
    paragraphs = map(" ".join, [opening, *answers, [*closing, _counts(warnings, notes)]])
    return [paragraph for paragraph in paragraphs if paragraph]


def _counts(warnings: int, notes: int) -> str:
    """Count the warnings about the results, and the notes from reading the data.

    >>> _counts(0, 1), _counts(1, 0)
    ('There are no warnings, and 1 note on the data.', 'There is 1 warning to read first.')
    """
    counted = {0: "are no warnings", 1: "is 1 warning to read first"}.get(
        warnings, f"are {warnings:,} warnings to read first"
    )
    if notes:
        return f"There {counted}, and {notes:,} {'note' if notes == 1 else 'notes'} on the data."
    return f"There {counted}."


def all_caveats(findings: Findings) -> Iterator[str]:
    for analysis in findings.config.analyses:
        yield from analysis.caveats(findings)
    yield from model_caveats(findings)


def all_methods(run: Run, findings: Findings) -> Iterator[str]:
    yield from model_sentences(findings.config)
    for analysis in findings.config.analyses:
        yield from analysis.methods(findings)
    yield software_sentence(run.provenance)


def all_references(config: Config) -> list[Citation]:
    """Return the sources of just the methods that this config uses, in alphabetical order."""
    used = {*config.built_game.wording.references(), *sources_of(config.built_strategies)}
    for analysis in config.analyses:
        used.update(analysis.references(config))
    return sorted(used, key=lambda citation: citation.reference.casefold())
