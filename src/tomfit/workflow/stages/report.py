"""The rule `report`: the page, its figures, and the tables as CSV."""

from collections.abc import Sequence

from tomfit.analyses.findings import Findings
from tomfit.analyses.job import Job
from tomfit.files import replacing
from tomfit.report.colours import palette_of
from tomfit.report.contents import headings
from tomfit.report.figure_files import write_figures
from tomfit.report.page import Page
from tomfit.report.spreadsheets import MOST_ROWS, write_csv
from tomfit.report.terms import with_terms_explained
from tomfit.store.run import Run
from tomfit.tables import read_table, row_count
from tomfit.workflow.findings import (
    all_caveats,
    all_methods,
    all_references,
    findings_of,
    short_answer,
)


def report(job: Job) -> None:
    findings = findings_of(job.run, job.config, job.inputs)
    for folder in ("tables", "figures"):
        job.output(folder).mkdir(exist_ok=True)
    too_large = []
    for path in (path for path in job.inputs if path.name in job.run.result_names):
        if path.stem in findings.tables:
            table = findings.tables[path.stem]
        elif row_count(path) <= MOST_ROWS:
            table = read_table(path)
        else:
            too_large.append(path.stem)
            continue
        if len(table):
            with replacing(job.output("tables") / f"{path.stem}.csv") as partial:
                write_csv(table, partial)
    page = page_of(job.run, findings, too_large)
    html = page.html()
    write_figures(page.figures, job.output("figures"))
    with job.writing("references.bib") as partial:
        entries = [citation.bibtex for citation in all_references(job.config)]
        partial.write_bytes("\n".join(entries).encode())
    with job.writing("report.html") as partial:
        partial.write_bytes(html.encode())


def page_of(run: Run, findings: Findings, without_csv: Sequence[str] = ()) -> Page:
    config, analyses = findings.config, findings.config.analyses
    methods = " ".join(all_methods(run, findings))
    colours = {name: colour for analysis in analyses for name, colour in analysis.colours.items()}
    in_play = [config.strategy(entry) for _, entry in config.entries_in_play()]
    caveats = list(all_caveats(findings))
    sets = findings.overview.filter(["group", "condition"])
    labels = [*sets.to_numpy().ravel(), *config.covariates, *config.names]
    page = Page(
        config.report.formats,
        findings=findings,
        config=config,
        tables=findings.tables,
        overview=findings.overview,
        block_order=run.block_order,
        answer=short_answer(findings, len(caveats), len(run.notes)),
        notes=run.notes,
        caveats=caveats,
        headings=headings,
        with_terms_explained=lambda body: with_terms_explained(body, in_play, labels),
        palette=palette_of([*config.names, *config.families], colours),
        methods=methods,
        references=[citation.reference for citation in all_references(config)],
        without_csv=without_csv,
        inputs=run.provenance["inputs"],
    )
    for analysis in sorted(analyses, key=lambda analysis: analysis.position):
        page.add(analysis.template, analysis.helpers())
    return page
