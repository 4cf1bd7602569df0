"""One run at a time in a folder, and none while a killed run's helpers live."""

import errno
import os
import subprocess
import sys

import pytest
from gated import is_alive

from tomfit.errors import TomfitError
from tomfit.workflow.folder import claim
from tomfit.workflow.parent_watch import as_owner, watching_parent
from tomfit.workflow.variables import OWNER


def helper(out, variables):
    """Python's own console stands in for Snakemake: it prompts, and waits for a line."""
    return subprocess.Popen(
        watching_parent("code", "-q"),
        cwd=out,
        env=os.environ | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def test_a_folder_is_not_free_until_its_helpers_have_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(claim, "_PATIENCE_SECONDS", 0.1)
    with helper(tmp_path, as_owner()) as process:
        assert process.stdout.read(3) == b">>>"
        with pytest.raises(TomfitError, match="Another run"), claim.claimed(tmp_path):
            pass
        process.kill()
    with claim.claimed(tmp_path):
        assert not is_alive(process.pid)
    assert (tmp_path / claim.LOCK).exists()


def test_a_helper_that_starts_after_its_run_was_killed_does_nothing(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as owner:
        pass
    printed, _ = helper(tmp_path, {OWNER: str(owner.pid)}).communicate(b"print(6 * 7)\n")
    assert printed.strip() == b"The run that started this process has ended."


def test_a_file_system_without_locks_is_refused(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(TomfitError, match="cannot be locked"), claim.claimed(tmp_path):
        pass
