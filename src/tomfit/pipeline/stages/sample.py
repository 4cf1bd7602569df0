"""Sample one hierarchical model of the Tiger Task."""

from tomfit.pipeline.stages.job import Job
from tomfit.pipeline.store import all_trials
from tomfit.tiger.hierarchy.fit import run_fit
from tomfit.tiger.hierarchy.fit_folder import FIT_FILES
from tomfit.tiger.steps import steps_table


def run(job: Job) -> None:
    config = job.config
    assert config.hierarchy is not None
    steps = steps_table(
        all_trials(job.plan["shards"]), config.tiger, [job.details["fit"]["belief"]]
    )
    run_fit(steps, job.details["fit"], config.hierarchy, config.seed, job.folder)
    job.note_written(FIT_FILES)
