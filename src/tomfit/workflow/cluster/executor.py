"""Snakemake's Slurm executor, with mends for the faults of its plugin.

The plugin still submits and cancels the jobs. It has no setting for these faults:

- It waits for ever for a job that was cancelled, pre-empted or forgotten by Slurm.
- A limit on submitted jobs uses up a job's retries within seconds.
- It refuses a site without job arrays, though it is not asked to use any.

tests/workflow/cluster/test_plugin_faults.py fails for each fault that a new release mends.
pyproject.toml caps the plugin at the newest release tested.
"""

import os
import re
from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any

import snakemake_executor_plugin_slurm as plugin
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from tomfit.errors import TomfitError
from tomfit.workflow.cluster.slurm import SLURM_LOGS, job_name, note_cluster
from tomfit.workflow.cluster.slurm_queue import (
    SlurmJob,
    accounted_endings,
    cancel,
    queue_news,
    reason_to_wait,
    silence_news,
    users_jobs,
)

# While nothing changes the controller is asked less often, but well within its usual MinJobAge.
_SLOWING = 1.25
_LONGEST_PAUSE_SECONDS = 60


class Executor(plugin.Executor):
    def __init__(self, workflow: Any, logger: Any) -> None:
        # Set first, since the base class starts the thread that asks for the jobs' states.
        self._unsubmitted: deque[Any] = deque()
        self._submitted_ids: set[str] = set()
        self._submitting = RLock()
        self._refusal = self._news = ""
        self._settings = settings = workflow.executor_settings
        # So that the folder's jobs can be found again after a kill.
        settings.jobname_prefix, settings.logdir = job_name(Path.cwd()), Path.cwd() / SLURM_LOGS
        if not settings.array_jobs:
            plugin.get_max_array_size = lambda: int(settings.array_limit)
        super().__init__(workflow, logger)

    def run_job(self, job: Any) -> None:
        with self._submitting:
            if self._unsubmitted:
                self._unsubmitted.append(job)
            else:
                super().run_job(job)

    def report_job_submission(self, job_info: SubmittedJobInfo, register_job: bool = True) -> None:
        self._submitted_ids.add(str(job_info.external_jobid))
        note_cluster(Path.cwd(), _cluster_of(job_info.job))
        super().report_job_submission(job_info, register_job)

    def report_job_error(self, job_info: SubmittedJobInfo, msg: Any = None, **details: Any) -> None:
        was_refused = job_info.external_jobid is None
        if was_refused and (reason := reason_to_wait(msg or "", _cluster_of(job_info.job))):
            self._refusal = reason
            self._unsubmitted.append(job_info.job)
        else:
            super().report_job_error(job_info, msg, **details)

    async def check_active_jobs(
        self, active_jobs: list[SubmittedJobInfo]
    ) -> AsyncIterator[SubmittedJobInfo]:
        try:
            (queue, endings), silence = self._look_up(active_jobs), ""
        except TomfitError as error:  # Jobs run on while the controller restarts.
            queue, endings, silence = [], {}, silence_news(error)
        for job_info in active_jobs:
            if ending := endings.get(job_info.job):
                self._conclude(job_info, ending)
            else:
                yield job_info
        news = silence or queue_news(queue, len(self._unsubmitted), self._refusal)
        is_waiting = bool(active_jobs or self._unsubmitted)
        self._pace(is_unchanged=is_waiting and not endings and news == self._news)
        if news != self._news and (is_waiting or self._news):
            self._news = news
            self.logger.info(news)
        if not silence:
            self._submit_until_refused()

    def _look_up(
        self, active_jobs: list[SubmittedJobInfo]
    ) -> tuple[list[SlurmJob], dict[Any, str]]:
        """Return the jobs that are in the queue, and how each of the others ended."""
        by_cluster: dict[str | None, dict[str, Any]] = {
            _cluster_of(job): {} for job in self._unsubmitted.copy()
        }
        for job_info in active_jobs:
            jobs = by_cluster.setdefault(_cluster_of(job_info.job), {})
            jobs[str(job_info.external_jobid)] = job_info.job
        queue, endings = [], {}
        for cluster, jobs in by_cluster.items():
            known = {job.id: job for job in users_jobs(cluster)}
            self._cancel_strays(known.values(), cluster)
            forgotten = jobs.keys() - known.keys()
            accounted = accounted_endings(self.run_uuid, forgotten, cluster) if forgotten else {}
            for job_id, job in jobs.items():
                if job_id in forgotten:
                    endings[job] = accounted.get(job_id) or _ending_by_outputs(job)
                elif known[job_id].has_ended:
                    endings[job] = known[job_id].state
                else:
                    queue.append(known[job_id])
        return queue, endings

    def _cancel_strays(self, jobs: Iterable[SlurmJob], cluster: str | None) -> None:
        """A busy controller may take a job for which sbatch reports a time-out."""
        with self._submitting:
            ours = [job for job in jobs if job.name == self.run_uuid and not job.has_ended]
            cancel([job for job in ours if job.id not in self._submitted_ids], cluster)

    def _conclude(self, job_info: SubmittedJobInfo, ending: str) -> None:
        log = (job_info.aux or {})["slurm_logfile"]
        if ending == "COMPLETED":
            self.report_job_success(job_info)
            if not self._settings.keep_successful_logs:
                with suppress(OSError):
                    log.unlink()
        elif ending == "PREEMPTED":
            # It lacked neither time nor memory, so this is not one of its retries.
            self.logger.info(f"Slurm job {job_info.external_jobid} was pre-empted.")
            self.run_job(job_info.job)
        else:
            # In the plugin's words, which failures.py reads.
            words = f"SLURM-job '{job_info.external_jobid}' failed, SLURM status is: '{ending}'. "
            self.report_job_error(job_info, words, aux_logs=[str(log)])

    def _submit_until_refused(self) -> None:
        with self._submitting:
            while count := len(self._unsubmitted):
                super().run_job(self._unsubmitted.popleft())
                if len(self._unsubmitted) >= count:
                    return

    def _pace(self, is_unchanged: bool) -> None:
        pause = shortest = self._settings.init_seconds_before_status_checks
        if is_unchanged:
            slower = min(self.next_seconds_between_status_checks * _SLOWING, _LONGEST_PAUSE_SECONDS)
            pause = max(slower, shortest)
        self.next_seconds_between_status_checks: float = pause


def _cluster_of(job: Any) -> str | None:
    if extra := re.search(r"(?<![\w-])-M ?([\w,.-]+)", job.resources.get("slurm_extra") or ""):
        return extra[1]
    named = map(job.resources.get, ("cluster", "clusters", "slurm_cluster"))
    return next(filter(None, named), os.environ.get("SBATCH_CLUSTERS"))


def _ending_by_outputs(job: Any) -> str:
    """Jobs write whole files or none, and Snakemake removes those of a job that fails."""
    return "COMPLETED" if all(Path(output).exists() for output in job.output) else "FORGOTTEN"
