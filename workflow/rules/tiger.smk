FIT_FILES = [
    "draws.nc",
    "pointwise_loo.parquet",
    "tiger_diagnostics.parquet",
    "tiger_group_parameters.parquet",
    "tiger_subject_parameters.parquet",
    "tiger_thresholds.parquet",
    "tiger_threshold_contrasts.parquet",
    "tiger_choice_curves.parquet",
    "tiger_predictive_check.parquet",
]


rule sample:
    """Sample one hierarchical model of the Tiger Task."""
    input:
        ancient(SHARDS),
    output:
        expand("work/sample/{{key}}/{file}", file=FIT_FILES),
    log:
        "work/logs/sample/{key}.log",
    resources:
        **launch.slurm_resources("sample"),
    run:
        run_job(["sample"], input, output, log, wildcards, threads)


rule tiger:
    """Compare those fits and the levels of reasoning, and count what the pairs did."""
    input:
        ancient(SHARDS),
        table("evidence"),
        every_case("sample", FIT_FILES),
    output:
        outputs_of("tiger"),
    log:
        "work/logs/tiger.log",
    localrule: True
    run:
        run_job(["tiger"], input, output, log, wildcards, threads)
