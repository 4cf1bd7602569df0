"""The limits of a config. Each is far above what a study needs; docs/config.md lists them."""

from collections.abc import Sequence

from pydantic import AfterValidator

from tomfit.settings.faults import Place, SettingError

# The text, with its aliases written out. The largest game has half a million payoffs.
MOST_CHARACTERS = 8_000_000
MOST_VALUES = 100_000
MOST_GAME_VALUES = 600_000
MOST_ENTRIES = 10_000
MOST_DEPTH = 20
# Python refuses to print a number of about twice as many digits.
MOST_VALUE_LENGTH = 2_000

# Recovery and plans.
MOST_PLAYERS = 10**10
MOST_ROUNDS = 10**7
MOST_SUBJECTS = 10**6
MOST_STUDIES = 10**6
MOST_DRAWN_SUBJECTS = 10**10
MOST_DESIGNS = 10_000
MOST_ACTORS = 200_000

# The Tiger Task.
MOST_HORIZON = 10**9
MOST_CHAINS = 1_000
MOST_DRAWS = 10**8

# Execution. People write a row of nines for "no limit".
MOST_JOB_ROUNDS = 10**15
MOST_JOB_CORES = 10_000
MOST_REQUESTED = 10**12


def check_limit(place: Place, count: int, most: int, what: str) -> None:
    if count > most:
        shown = f"{count:,}" if count < 10**30 else "this"
        raise SettingError(place, f"{shown} is over the limit of {most:,} {what}. Ask for fewer.")


def check_studies(place: Place, studies: int, sizes: Sequence[int]) -> None:
    """Check the number of simulated studies, and the sizes of their groups."""
    check_limit((*place, "studies"), studies, MOST_STUDIES, "studies")
    check_limit((*place, "subjects"), max(sizes), MOST_SUBJECTS, "subjects a group")
    drawn = studies * sum(sizes)
    check_limit((*place, "studies"), drawn, MOST_DRAWN_SUBJECTS, "subjects (studies x subjects)")


def at_most(most: int, what: str) -> AfterValidator:
    def checked(count: int) -> int:
        check_limit((), count, most, what)
        return count

    return AfterValidator(checked)
