"""Refuse, before any job runs, a folder in which Windows would stop the jobs."""

import errno
from pathlib import Path, PurePath

from tomfit.errors import TomfitError
from tomfit.workflow.folder.layout import WORK

# As long as any path within the folder. Snakemake's marks on unfinished files are the longest.
_LONGEST = WORK / "longest".ljust(125, "_")


def check_has_drive(out: PurePath) -> None:
    """Snakemake's shell, cmd.exe, cannot stand in a folder such as //server/share."""
    if out.drive.startswith("\\\\"):
        raise TomfitError(
            f"Jobs cannot run in {out}, which has no drive letter.\n"
            "Map the share to a letter, or choose a folder on this computer."
        )


def check_leaves_room(out: Path) -> None:
    """Windows takes 259 characters a path, unless long paths are enabled."""
    longest = out.absolute() / _LONGEST
    try:
        longest.touch()
    except OSError as error:
        # Windows says that a path which is too long does not exist.
        if error.errno not in (errno.ENOENT, errno.ENAMETOOLONG):
            raise
        raise TomfitError(
            f"The path of {out.absolute()} is too long for the files that go into it.\n"
            "Choose a folder with a shorter path."
        ) from None
    longest.unlink()
