rule switch:
    """Follow the players of some shards as they may switch, reusing what is in work/store."""
    input:
        shards_of_part,
    output:
        "work/switch/{key}_{part}/switching.parquet",
    log:
        "work/logs/switch/{key}_{part}.log",
    threads: threads_of("switch")
    resources:
        **launch.slurm_resources("switch"),
    run:
        run_job(["switch"], input, output, log, wildcards, threads)


rule gather_switches:
    """Join those players, and estimate how many of each population switch, and to what."""
    input:
        ancient(SHARDS),
        every_part("switch", "switching.parquet"),
    output:
        outputs_of("switching"),
    log:
        "work/logs/gather_switches.log",
    localrule: True
    run:
        run_job(["switching"], input, output, log, wildcards, threads)
