"""Which of tomfit's source a stored fit depends on."""

from tomfit.errors import TomfitError
from tomfit.fingerprints import source_fingerprint

# Whole folders, where an edit refits every strategy: that costs seconds, and a stale fit a paper.
MODEL_CODE = (
    *("games", "strategies", "play", "data", "settings", "validation/worlds.py", "study", "tiger"),
    *("inference/evidence", "inference/intervals.py", "compiled.py", "fingerprints.py"),
    *("pipeline/recovery", "pipeline/stages/fit.py", "pipeline/stages/recover.py"),
    "pipeline/stages/combine.py",
)


def check_is_planned_code(planned: str, remedy: str) -> None:
    """Refuse to store, under the plan's keys, what other code than theirs would compute."""
    if source_fingerprint(*MODEL_CODE) != planned:
        raise TomfitError(f"tomfit's model code is not that with which the run began.\n{remedy}")
