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


def short_answer(findings: Findings, warnings: int) -> list[str]:
    """Return the paragraphs that open the report and end the terminal."""
    config = findings.config
    analyses = sorted(config.analyses, key=lambda analysis: analysis.position)
    opening = [sentence for analysis in analyses for sentence in analysis.opening(findings)]
    answers = [paragraph for analysis in analyses for paragraph in analysis.answer(findings)]
    closing = [sentence for analysis in analyses for sentence in analysis.closing(findings)]
    if config.data and not config.recovery_names:
        closing.append("No simulation checked how often this design names the right strategy.")
    paragraphs = map(" ".join, [opening, *answers, [*closing, _warning_count(warnings)]])
    return [paragraph for paragraph in paragraphs if paragraph]


def _warning_count(count: int) -> str:
    if count == 0:
        return "There are no warnings."
    if count == 1:
        return "There is 1 warning: read it first."
    return f"There are {count:,} warnings: read them first."


def all_caveats(run: Run, findings: Findings) -> Iterator[str]:
    yield from run.notes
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
