RESULTS = files_in(RUN.results)
KEY = RUN.keys["report"]


rule report:
    """Write the report with its figures and references, and the tables as CSV."""
    input:
        [path for path in RESULTS if path.endswith(".parquet")],
        files_in(RUN.for_report),
    output:
        f"work/report/{KEY}/report.html",
        f"work/report/{KEY}/references.bib",
        directory(f"work/report/{KEY}/figures"),
        directory(f"work/report/{KEY}/tables"),
    log:
        "work/logs/report.log",
    localrule: True
    run:
        run_job(["report"], input, output, log, wildcards, threads)


rule publish:
    """Copy all results to the top of the folder, in place of the earlier ones."""
    input:
        RESULTS,
        rules.report.output,
    output:
        f"work/publish/{KEY}/published.json",
    log:
        "work/logs/publish.log",
    localrule: True
    run:
        run_job(["publish"], input, output, log, wildcards, threads)


rule publish_table:
    """Copy one table there, and leave the others."""
    input:
        lambda wildcards: table(wildcards.name),
    output:
        "work/publish_table/{key}_{name}/published.json",
    log:
        "work/logs/publish_table/{key}_{name}.log",
    localrule: True
    run:
        run_job(["publish_table"], input, output, log, wildcards, threads)


# A result is asked for by its name, as in `snakemake evidence.parquet`. It is no rule's output,
# which Snakemake would delete before the job, so each has a rule of that name instead.
for result in RUN.result_names:
    if result.endswith(".parquet"):

        rule:
            name:
                result
            input:
                f"work/publish_table/{KEY}_{result.removesuffix('.parquet')}/published.json",


for result in ("report.html", "references.bib"):

    rule:
        name:
            result
        input:
            rules.publish.output,
