"""Read Slurm's queue, and cancel jobs. The states are the JOB STATE CODES of squeue(1)."""

import os
import re
import subprocess
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from tomfit.errors import TomfitError

# How a line about the queue starts, so that it can be told from the rest of a log.
QUEUE_NEWS = "Slurm: "

# A job in any other state, even one that a later Slurm adds, may still write files.
_ENDED = {
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED"),
    *("NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"),
}
_RUNNING = {"COMPLETING", "CONFIGURING", "RESIZING", "RUNNING", "SIGNALING", "STAGE_OUT"}
# The name comes last, since it may hold the separator.
_FIELDS = "JobArrayID:|,State:|,PreemptTime:|,Reason:|,Name:"

# sbatch gives the limit's name, and then a sentence that is the same for every limit.
_PASSING_REFUSAL = re.compile(
    r"(Assoc|QOS)\w*SubmitJob\w*|MaxSubmitJobsPerAccount"
    r"|Unable to contact slurm controller|Socket timed out|in standby mode"
)
_OWN_LIMITS = ("AssocMaxSubmitJobLimit", "QOSMaxSubmitJobPerUserLimit")


@dataclass(frozen=True)
class SlurmJob:
    id: str
    name: str
    state: str
    reason: str = ""

    @property
    def has_ended(self) -> bool:
        return self.state in _ENDED


def users_jobs(cluster: str | None = None) -> list[SlurmJob]:
    """Return the user's jobs, with those that ended in the last minutes (the site's MinJobAge)."""
    options = ["--me", "--all", "--array", "--states=all", "--noheader", f"--Format={_FIELDS}"]
    jobs = []
    for row in _rows("squeue", *options, *(_on(cluster) or ["--federation"]), columns=5):
        job_id, state, preempted_at, reason, name = row
        if state == "REVOKED":  # Another cluster of the federation runs it, and has its row.
            continue
        # With a GraceTime, a pre-empted job is asked to stop, and so ends as one that failed.
        if state == "FAILED" and preempted_at[:1].isdigit():
            state = "PREEMPTED"
        jobs.append(SlurmJob(job_id, name, state, reason))
    return jobs


def cancel(jobs: Collection[SlurmJob], cluster: str | None) -> None:
    # By name too, since another cluster may use the same id.
    for name in {job.name for job in jobs}:
        ids = [job.id for job in jobs if job.name == name]
        with suppress(TomfitError):  # It fails for a job that has just ended.
            _rows("scancel", f"--name={name}", *_on(cluster), *ids, columns=1)


def accounted_endings(name: str, ids: Iterable[str], cluster: str | None) -> dict[str, str]:
    """Return how jobs ended that squeue has forgotten, as far as the accounting knows."""
    options = ["--allocations", "--noheader", "--parsable2", "--format=JobID,State"]
    chosen = [f"--name={name}", f"--jobs={','.join(ids)}", *_on(cluster)]
    try:
        rows = _rows("sacct", *options, *chosen, columns=2)
    except TomfitError:  # The site keeps no accounts, or its database is down.
        return {}
    # As in "CANCELLED by 1000". A job that the controller lost stays RUNNING here for ever.
    states = {job_id: state.partition(" ")[0] for job_id, state in rows}
    return {job_id: state for job_id, state in states.items() if state in _ENDED}


def reason_to_wait(refusal: str, cluster: str | None = None) -> str | None:
    """Return the reason for which sbatch refused a job, if waiting can remove it."""
    if not (found := _PASSING_REFUSAL.search(refusal)):
        return None
    try:
        # A limit on the user's jobs that is reached without any allows none.
        return None if found[0] in _OWN_LIMITS and not users_jobs(cluster) else found[0]
    except TomfitError:
        return found[0]


def queue_news(jobs: Collection[SlurmJob], unsubmitted: int = 0, refusal: str = "") -> str:
    """Say how many jobs wait and run, and why.

    >>> queue_news([SlurmJob("7", "fit", "PENDING", "Priority")], 3, "AssocMaxSubmitJobLimit")
    'Slurm: 1 queued (Priority), 0 running, 3 not yet submitted (AssocMaxSubmitJobLimit)'
    """
    running = [job for job in jobs if job.state in _RUNNING]
    queued = [job for job in jobs if not job.has_ended and job.state not in _RUNNING]
    counts = Counter(job.reason if job.state == "PENDING" else job.state for job in queued)
    reasons = ", ".join(reason for reason, _ in counts.most_common() if reason != "None")
    news = f"{QUEUE_NEWS}{len(queued)} queued"
    if reasons:
        news += f" ({reasons})"
    news += f", {len(running)} running"
    if unsubmitted:
        news += f", {unsubmitted} not yet submitted ({refusal})"
    return news


def silence_news(error: TomfitError) -> str:
    return f"{QUEUE_NEWS}waiting for an answer. {str(error).splitlines()[0]}"


def _on(cluster: str | None) -> list[str]:
    return [f"--clusters={cluster}"] if cluster else []


def _rows(*command: str, columns: int) -> list[list[str]]:
    # These would hide jobs from the answer, or change its form.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SQUEUE_", "SACCT_", "SCANCEL_", "SLURM_TIME_FORMAT"))
    }
    try:
        answer = subprocess.run(
            command, capture_output=True, text=True, errors="replace", env=environment, check=True
        ).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        cause = (getattr(error, "stderr", "") or str(error)).strip().splitlines()[-1]
        raise TomfitError(
            f"Slurm did not answer {command[0]}: {cause}\n"
            "Run the same command on a node of the cluster, once `squeue` works there."
        ) from None
    rows = [line.split("|", columns - 1) for line in answer.splitlines()]
    # With --clusters, each cluster's name stands on a line of its own.
    return [[cell.strip() for cell in row] for row in rows if len(row) == columns]
