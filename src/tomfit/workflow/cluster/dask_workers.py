"""Keep Dask's workers in Slurm's queue.

dask-jobqueue writes their script. It does not submit it: it would neither wait at a limit on
submitted jobs, nor replace a job that leaves the queue before it starts.
"""

import subprocess
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.workflow.cluster.slurm import SLURM_LOGS, job_name, note_cluster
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
        # The script or a variable may send the jobs to other clusters of the site.
        self._clusters: set[str] = set()
        # Since a worker was last at the scheduler.
        self._failures = 0

    def replenish(self, had_workers: bool) -> str:
        """Submit jobs in place of those that have ended, and say how the queue stands.

        `had_workers` says whether the scheduler had any at some time since the last call.
        """
        cluster, name = ",".join(sorted(self._clusters)) or None, job_name(Path.cwd())
        try:
            jobs = users_jobs(cluster)
        except TomfitError as error:
            return silence_news(error)
        self._count_failures([job for job in jobs if job.id in self._ids], had_workers)
        # By name too: a busy controller may take a job for which sbatch reports a time-out.
        ours = [job for job in jobs if job.id in self._ids or job.name == name]
        queue = [job for job in ours if not job.has_ended]
        self._ids = {job.id for job in queue}
        while (missing := self._wanted - len(queue)) > 0:
            sbatch = subprocess.run(
                ["sbatch", "--parsable"], input=self._script, capture_output=True, text=True
            )
            if sbatch.returncode:
                return queue_news(queue, missing, _reason(sbatch.stderr, bool(queue), cluster))
            queue.append(self._submitted(sbatch.stdout))
        return queue_news(queue)

    def _submitted(self, answer: str) -> SlurmJob:
        # A site's own notices may come first.
        job_id, _, cluster = answer.split()[-1].partition(";")
        self._ids.add(job_id)
        if cluster:
            self._clusters.add(cluster)
            note_cluster(Path.cwd(), cluster)
        return SlurmJob(job_id, "", "PENDING", "None")

    def _count_failures(self, jobs: list[SlurmJob], had_workers: bool) -> None:
        sound = [job for job in jobs if not job.has_ended or job.state in _OUTSIDE_CAUSES]
        self._failures = 0 if had_workers else self._failures + len(self._ids) - len(sound)
        if self._failures >= _FAILURES_A_WORKER * self._wanted:
            raise TomfitError(
                "Dask's workers keep ending before they reach the scheduler.\n"
                f"See their logs in {Path.cwd() / SLURM_LOGS}."
            )


def _reason(refusal: str, has_other_jobs: bool, cluster: str | None) -> str:
    """Return why a worker was refused, if the run can go on."""
    words = " ".join(refusal.split())
    if (reason := reason_to_wait(refusal, cluster)) or has_other_jobs:
        return reason or words
    raise TomfitError(f"Slurm refused a worker: {words}\nCheck the config's execution section.")
