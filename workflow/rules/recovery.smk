rule describe:
    """Note the recorded players' lengths and fits, for the simulated players to copy."""
    input:
        ancient(SHARDS),
        every_part("fit", "evidence.parquet"),
        every_part("fit", "parameters.parquet"),
    output:
        "work/describe/{key}/recorded.json",
    log:
        "work/logs/describe/{key}.log",
    localrule: True
    run:
        run_job(["describe"], input, output, log, wildcards, threads)


rule recover:
    """Simulate and fit some of a design's players. The outputs list and summarise their fits."""
    input:
        fitted_players,
    output:
        "work/recover/{key}_{part}/pieces.json",
        "work/recover/{key}_{part}/summary.json",
    log:
        "work/logs/recover/{key}_{part}.log",
    threads: threads_of("recover")
    resources:
        **launch.slurm_resources("recover"),
    run:
        run_job(["recover", "reduce"], input, output, log, wildcards, threads)


rule assess:
    """Judge one design by its simulated players."""
    input:
        simulated_fits("assess"),
    output:
        expand("work/assess/{{key}}/{file}", file=RUN.tables["recovery"]),
    log:
        "work/logs/assess/{key}.log",
    localrule: True
    run:
        run_job(["assess"], input, output, log, wildcards, threads)


rule simulate_studies:
    """Estimate power and false alarms, for one of the planner's designs."""
    input:
        simulated_fits("simulate_studies"),
    output:
        "work/simulate_studies/{key}/power.parquet",
    log:
        "work/logs/simulate_studies/{key}.log",
    localrule: True
    run:
        run_job(["simulate_studies"], input, output, log, wildcards, threads)


rule collect:
    """Join the designs' tables."""
    input:
        every_case("assess", RUN.tables["recovery"]),
        every_case("simulate_studies", ["power.parquet"]),
    output:
        outputs_of("recovery"),
        outputs_of("power"),
    log:
        "work/logs/collect.log",
    localrule: True
    run:
        run_job(["recovery", "power"], input, output, log, wildcards, threads)
