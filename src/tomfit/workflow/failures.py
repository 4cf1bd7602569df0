"""Say why a run failed, from what Snakemake and the jobs wrote."""

import errno
import os
import re
import shutil
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from tomfit.errors import TomfitError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_FULL_DISK = "The disk is full, or a quota is reached. Make room for the results."
_LEAST_FREE_BYTES = 100_000
_MOST_SHOWN = 3

_ERROR = re.compile(r"Error in rule (\w+):")
_JOB_ID = re.compile(r"\s+jobid: (\d+)")
_FINISHED = re.compile(r"Finished jobid: (\d+)")
_LOGS = re.compile(r"log: (work/logs/\S+?\.log)(?:, (.*?))? \(check log")
_SLURM_STATE = re.compile(r"SLURM-job '(\S+)' failed.*status is: '(\w+)'")
_REFUSAL = re.compile(
    r"(?:sbatch failed\. The error message was '|Job submission failed with exception: )"
    r"(.*?)(?: Available accounts:)?'?\.?$"
)
_SLURM_CAUSES = {
    "CANCELLED": "was cancelled.",
    "FORGOTTEN": "left the queue without its files, and Slurm no longer knows why.",
    "TIMEOUT": "ran out of time. Lower execution.job_rounds, or raise execution.max_minutes.",
    "OUT_OF_MEMORY": "ran out of memory. Raise execution.max_memory_mb, or the profile's mem_mb.",
}


class RunFailed(TomfitError):
    """Sound input, but a job did not finish."""


def explain_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    remedy = _FULL_DISK if error.errno in _NO_ROOM else "Check the path, its rights and the disk."
    if error.errno == errno.EACCES:  # Also what Windows says of a file that is in use.
        remedy = "Check the path and its rights. Close the file if it is open, as in Excel."
    return f"{place}{error.strerror or error}.\n{remedy}"


def explain_encoding_error(error: UnicodeEncodeError) -> str:
    """Output is escaped, so only a name on its way to or from the file system fails like this."""
    text = error.object[max(error.start - 60, 0) : error.end + 60]
    return (
        f"{text!a} cannot be written as {error.encoding}.\n"
        "Set PYTHONUTF8=1, or give the file or folder a name in plain ASCII."
    )


def last_words(log: Path) -> str:
    return _cause_in(log.read_text("utf-8", errors="replace") if log.is_file() else "")


def _cause_in(text: str) -> str:
    _, crashed, trace = text.strip().rpartition("Traceback (most recent call last):\n")
    if not crashed:
        # tomfit's own errors are a line of cause and a line of remedy.
        return "\n".join(trace.splitlines()[-2:])
    # A crash ends in its cause, which starts at the first line that is not indented.
    start = re.search(r"^\S", trace, re.MULTILINE)
    lines = trace[start.start() if start else 0 :].splitlines()
    return "\n".join(lines if len(lines) < 5 else [lines[0], *lines[-2:]])


@dataclass
class _FailedJob:
    rule: str
    log: Path
    slurm_log: Path | None = None
    slurm_says: str = ""


class Failures:
    """Follows Snakemake's output. It keeps what it needs, since a full disk may lose the log."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._jobs: dict[str, _FailedJob] = {}
        # Of the message that is being read.
        self._rule = self._job_id = self._slurm_says = ""
        self._recent: deque[str] = deque(maxlen=50)

    def note(self, line: str) -> None:
        self._recent.append(line)
        if error := _ERROR.match(line):
            self._rule, self._slurm_says = error[1], ""
        elif job_id := _JOB_ID.match(line):
            self._job_id = job_id[1]
        elif finished := _FINISHED.match(line):
            self._jobs.pop(finished[1], None)  # A retry finished it.
        elif (state := _SLURM_STATE.search(line)) and state[2] != "FAILED":
            cause = _SLURM_CAUSES.get(state[2], f"ended as {state[2]}.")
            self._slurm_says = f"Slurm job {state[1]} {cause}"
        elif refusal := _REFUSAL.search(line.strip()):
            self._slurm_says = (
                f"Slurm refused the job: {refusal[1]}\nCheck the config's execution section."
            )
        elif logs := _LOGS.search(line):
            job = self._jobs.setdefault(self._job_id, _FailedJob(self._rule, self._out / logs[1]))
            # Snakemake's closing summary repeats a failure, without Slurm's part.
            if logs[2]:
                job.slurm_log, job.slurm_says = Path(logs[2]), self._slurm_says
            else:
                job.slurm_says = self._slurm_says or job.slurm_says

    def error(self, snakemake_log: Path) -> RunFailed:
        causes: dict[str, Path] = {}
        for job in self._jobs.values():
            if job.slurm_says:
                causes.setdefault(job.slurm_says, job.slurm_log or snakemake_log)
                continue
            logs = filter(None, [job.log, job.slurm_log])
            log = next(filter(last_words, logs), job.log)
            silence = f"A {job.rule} job ended without a word; it may have run out of memory."
            causes.setdefault(last_words(log) or silence, log)
        recent = "".join(self._recent)
        if not causes:
            own = recent.rpartition("WorkflowError")[2]
            causes[_cause_in(own) or "Snakemake was killed."] = snakemake_log
        if not any(_FULL_DISK in cause for cause in causes) and self._disk_is_full(recent):
            causes = {f"{self._out}: {_FULL_DISK}": snakemake_log}
        shown = [f"{cause}\n  (log: {log})" for cause, log in causes.items()][:_MOST_SHOWN]
        advice = "Finished work is kept: the same command carries on from here."
        return RunFailed("\n".join(["The run failed.", *shown, advice]))

    def _disk_is_full(self, output: str) -> bool:
        is_named = any(os.strerror(code) in output for code in _NO_ROOM)
        return is_named or shutil.disk_usage(self._out).free < _LEAST_FREE_BYTES
