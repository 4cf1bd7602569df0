"""Keep Dask's workers in Slurm's queue.

dask-jobqueue writes their script. It does not submit it: it would neither wait at a limit on
submitted jobs, nor replace a job that leaves the queue before it starts.
"""

import subprocess
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.workflow.cluster.slurm import SLURM_LOGS
from tomfit.workflow.cluster.slurm_queue import (
    SlurmJob,
    queue_news,
    reason_to_wait,
    silence_news,
    users_jobs,
)

# These say nothing against the workers that follow.
_OUTSIDE_CAUSES = ("CANCELLED", "PREEMPTED")
_FAILURES_A_WORKER = 2


class WorkerJobs:
    def __init__(self, script: str, wanted: int) -> None:
        self._script, self._wanted = script, wanted
        self._ids: set[str] = set()
        # Since a worker was last at the scheduler.
        self._failures = 0

    def replenish(self, had_workers: bool) -> str:
        """Submit jobs in place of those that have ended, and say how the queue stands.

        `had_workers` says whether the scheduler had any at some time since the last call.
        """
        try:
            jobs = [job for job in users_jobs() if job.id in self._ids]
        except TomfitError as error:
            return silence_news(error)
        self._count_failures(jobs, had_workers)
        queue = [job for job in jobs if not job.has_ended]
        self._ids = {job.id for job in queue}
        while missing := self._wanted - len(queue):
            sbatch = subprocess.run(
                ["sbatch", "--parsable"], input=self._script, capture_output=True, text=True
            )
            if sbatch.returncode:
                return queue_news(queue, missing, _reason_to_wait(sbatch.stderr))
            # A site's own notices may come first, and the cluster's name may follow.
            job_id = sbatch.stdout.split()[-1].partition(";")[0]
            self._ids.add(job_id)
            queue.append(SlurmJob(job_id, "", "PENDING", "None"))
        return queue_news(queue)

    def _count_failures(self, jobs: list[SlurmJob], had_workers: bool) -> None:
        sound = [job for job in jobs if not job.has_ended or job.state in _OUTSIDE_CAUSES]
        self._failures = 0 if had_workers else self._failures + len(self._ids) - len(sound)
        if self._failures >= _FAILURES_A_WORKER * self._wanted:
            raise TomfitError(
                "Dask's workers keep ending before they reach the scheduler.\n"
                f"See their logs in {Path.cwd() / SLURM_LOGS}."
            )


def _reason_to_wait(refusal: str) -> str:
    if reason := reason_to_wait(refusal):
        return reason
    raise TomfitError(
        f"Slurm refused a worker: {' '.join(refusal.split())}\n"
        "Check the config's execution section."
    )
