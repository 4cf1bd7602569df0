rule challenge:
    """Set the challengers against the fitted strategies, and behaviour against its replicates."""
    input:
        ancient(SHARDS),
        every_part("fit", "evidence.parquet"),
        every_part("fit", "parameters.parquet"),
    output:
        outputs_of("adequacy"),
    log:
        "work/logs/challenge.log",
    localrule: True
    run:
        run_job(["adequacy"], input, output, log, wildcards, threads)
