rule regress:
    """Estimate the effects of covariates, groups and conditions."""
    input:
        ancient(SHARDS),
        every_part("fit", "evidence.parquet"),
    output:
        outputs_of("effects"),
    params:
        job=job_command,
    log:
        "work/logs/regress.log",
    localrule: True
    conda:
        own_environment
    shell:
        stage("effects")
