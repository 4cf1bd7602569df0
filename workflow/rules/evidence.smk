# Trials are named by their content, so their age says nothing: they are always `ancient`.


rule check_trials:
    """Read and check the trials, and cut them into shards of whole subjects."""
    input:
        ancient(users_files()),
    output:
        SHARDS,
    params:
        job=job_command,
    log:
        "work/logs/check_trials.log",
    localrule: True
    conda:
        own_environment
    shell:
        stage("check_trials")


rule fit:
    """Fit every strategy and challenger to some shards, reusing the fits in work/store."""
    input:
        shards_of_part,
    output:
        "work/fit/{key}_{part}/evidence.parquet",
        "work/fit/{key}_{part}/parameters.parquet",
    params:
        job=job_command,
    log:
        "work/logs/fit/{key}_{part}.log",
    threads: threads_of("fit")
    resources:
        **launch.slurm_resources("fit"),
    conda:
        own_environment
    shell:
        stage("fit")


rule combine:
    """Join the shards' evidence and parameters."""
    input:
        every_part("fit", "evidence.parquet"),
        every_part("fit", "parameters.parquet"),
    output:
        table("evidence"),
        table("parameters"),
    params:
        job=job_command,
    log:
        "work/logs/combine.log",
    localrule: True
    conda:
        own_environment
    shell:
        stage("evidence")


rule compare:
    """Random-effects model selection, and the contrasts of groups and conditions."""
    input:
        table("evidence"),
    output:
        outputs_of("group"),
    params:
        job=job_command,
    log:
        "work/logs/compare.log",
    localrule: True
    conda:
        own_environment
    shell:
        stage("group")


rule replay:
    """Replay single players round by round, for figures and regressors."""
    input:
        ancient(SHARDS),
        table("parameters"),
        table("absolute_fit"),
    output:
        outputs_of("players"),
    params:
        job=job_command,
    log:
        "work/logs/replay.log",
    localrule: True
    conda:
        own_environment
    shell:
        stage("players")
