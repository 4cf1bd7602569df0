"""Which of tomfit's source a stored fit depends on."""

from tomfit.fingerprints import source_fingerprint
from tomfit.study.game import Game

# Whole folders, where an edit refits every strategy: that costs seconds, and a stale fit a paper.
_SHARED = (
    "analyses/evidence/fit.py",
    "analyses/evidence/schemas.py",
    "analyses/job.py",
    "arrays.py",
    "compiled.py",
    "data",
    "games",
    "inference/evidence",
    "inference/intervals.py",
    "inference/switching",
    "play",
    "settings",
    "store/pieces.py",
    "store/series.py",
    "strategies",
    "study",
    "tables.py",
)


def model_code(game: Game) -> tuple[str, ...]:
    """Return the folders and files that a fit in this game may execute."""
    return (*_SHARED, *game.code)


def model_fingerprint(game: Game, *further: str) -> str:
    return source_fingerprint(*model_code(game), *further)
