# Trials are named by their content, so their age says nothing: they are always `ancient`.


rule check_trials:
    """Read and check the trials, and cut them into shards of whole subjects."""
    input:
        ancient(users_files()),
    output:
        SHARDS,
    log:
        "work/logs/check_trials.log",
    localrule: True
    run:
        run_job(["check_trials"], input, output, log, wildcards, threads)


rule fit:
    """Fit every strategy and challenger to some shards, reusing the fits in work/store."""
    input:
        shards_of_part,
    output:
        "work/fit/{key}_{part}/evidence.parquet",
        "work/fit/{key}_{part}/parameters.parquet",
    log:
        "work/logs/fit/{key}_{part}.log",
    threads: threads_of("fit")
    resources:
        **launch.slurm_resources("fit"),
    run:
        run_job(["fit"], input, output, log, wildcards, threads)


rule combine:
    """Join the shards' evidence and parameters."""
    input:
        every_part("fit", "evidence.parquet"),
        every_part("fit", "parameters.parquet"),
    output:
        table("evidence"),
        table("parameters"),
    log:
        "work/logs/combine.log",
    localrule: True
    run:
        run_job(["evidence"], input, output, log, wildcards, threads)


rule compare:
    """Random-effects model selection, and the contrasts of groups and conditions."""
    input:
        table("evidence"),
    output:
        outputs_of("group"),
    log:
        "work/logs/compare.log",
    localrule: True
    run:
        run_job(["group"], input, output, log, wildcards, threads)


rule replay:
    """Replay single players round by round, for figures and regressors."""
    input:
        ancient(SHARDS),
        table("parameters"),
        table("absolute_fit"),
    output:
        outputs_of("players"),
    log:
        "work/logs/replay.log",
    localrule: True
    run:
        run_job(["players"], input, output, log, wildcards, threads)
