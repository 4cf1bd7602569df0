# `tomfit run` launches this file. It also runs on its own:
#     snakemake --cores 2 [--configfile CONFIG] [--config out=DIR]
import shlex
import sys
from pathlib import Path

from tomfit.pipeline.folder import needed_files, products, result_names
from tomfit.pipeline.snakefile import Launch

launch = Launch(
    Path(workflow.basedir) / "config" / "config.yaml",
    workflow.overwrite_configfiles,
    workflow.config_settings.config,
)
PLAN = launch.plan


workdir: launch.out


launch.check_folder()


include: "workflow/rules/common.smk"


rule all:
    input:
        [planned(stage) for stage in PLAN["jobs"]],


include: "workflow/rules/evidence.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/results.smk"


onstart:
    launch.start()
