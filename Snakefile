# `tomfit run` launches this file. It also runs on its own:
#     snakemake --cores 2 [--configfile CONFIG] [--config out=DIR seed=3]
# docs/contributing/architecture.md has the rules' graph, and docs/snakemake.md the options.
from tomfit.workflow.snakefile import Launch

launch = Launch(workflow)
RUN = launch.run
run_job = launch.run_job


workdir: launch.out


include: "workflow/rules/common.smk"
include: "workflow/rules/evidence.smk"
include: "workflow/rules/adequacy.smk"
include: "workflow/rules/effects.smk"
include: "workflow/rules/switching.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/tiger.smk"
include: "workflow/rules/results.smk"


rule all:
    """Publish all results. The stored fits are named too, so that lost ones are made again."""
    default_target: True
    input:
        rules.publish.output,
        ancient(SHARDS),
        every_part("fit", "evidence.parquet"),
        every_part("switch", "switching.parquet"),
        every_part("recover", "pieces.json"),


onstart:
    launch.start()
