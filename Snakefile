# `tomfit run` launches this file. It also runs on its own:
#     snakemake --cores 2 [--configfile CONFIG] [--config out=DIR]
import shlex
import sys

from tomfit.pipeline.execution.resources import slurm_resources
from tomfit.pipeline.folder import job_log, products
from tomfit.pipeline.snakefile import Launch

launch = Launch(workflow)
PLAN = launch.plan


workdir: launch.out


launch.take_folder()


include: "workflow/rules/common.smk"


rule all:
    input:
        [planned(stage) for stage in PLAN["jobs"]],


include: "workflow/rules/evidence.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/tiger.smk"
include: "workflow/rules/results.smk"


onstart:
    launch.start()
