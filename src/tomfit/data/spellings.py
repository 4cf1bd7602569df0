"""Make one name of those that differ only in case, Unicode form or invisible characters."""

import pandas as pd

from tomfit.errors import listed
from tomfit.games.labels import as_seen, folded

MERGED = "Names that differ only in case, Unicode form or invisible characters were merged"


def one_spelling(
    names: pd.Series, what: str, ignore_case: bool = True
) -> tuple[pd.Series, str | None]:
    """Give each name its commonest spelling. The note says which were merged, if any.

    >>> names, note = one_spelling(pd.Series(["Ann", "ann", "ann", "Bo"]), "subject")
    >>> names.tolist(), note.removeprefix(MERGED)
    (['ann', 'ann', 'ann', 'Bo'], ' in the subject: Ann = ann.')
    """
    key = folded if ignore_case else as_seen
    spellings: dict[str, list[str]] = {}
    for name in sorted(name for name in names.unique() if isinstance(name, str)):
        spellings.setdefault(key(name), []).append(name)
    several = [alike for alike in spellings.values() if len(alike) > 1]
    if not several:
        return names, None
    counts = names.value_counts()
    chosen: dict[str, str] = {}
    for alike in several:
        best = max(alike, key=lambda name: (name == as_seen(name), counts[name]))
        chosen |= dict.fromkeys(alike, best)
    merged = names.map(lambda name: chosen.get(name, name))
    if names.dtype == "category":
        merged = merged.astype("category")
    shown = (" = ".join(map(_revealed, alike)) for alike in several)
    return merged, f"{MERGED} in the {what}: {listed(shown)}."


def _revealed(name: str) -> str:
    """Spell out what cannot be seen, or the note would show two names that look the same."""
    return name if name == as_seen(name) else ascii(name)[1:-1]
