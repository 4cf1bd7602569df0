rule regress:
    """Estimate the effects of covariates, groups and conditions."""
    input:
        ancient(SHARDS),
        every_part("fit", "evidence.parquet"),
    output:
        outputs_of("effects"),
    log:
        "work/logs/regress.log",
    localrule: True
    run:
        run_job(["effects"], input, output, log, wildcards, threads)
