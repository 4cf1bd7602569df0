"""Which payoffs each round of a matrix game was played for."""

import numpy as np
import pandas as pd

from tomfit.arrays import Integers
from tomfit.data.table import Table
from tomfit.data.trials import Trials
from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix

# A column of the trials, in games that have `payoffs_by`. It is stored with them, since a level's
# name can only be matched against all labels at once, and a shard holds some.
TREATMENT = "treatment"


def with_treatments(table: Table, trials: pd.DataFrame, game: Bimatrix) -> pd.DataFrame:
    """Number each row's payoffs, if the game has several. `trials` must hold all the rows."""
    if game.treatments is None:
        return trials
    by = game.treatments.by
    if by not in table.frame:
        remedy = f"Name it in data.columns.{by}" if table.is_file else "Add it"
        raise TomfitError(
            f'{table.name}: there is no column "{by}", on which the payoffs depend.\n'
            f"{remedy}, or mend game.payoffs_by."
        )
    labels = trials[by].cat
    try:
        numbers = game.treatments.of_labels([str(label).strip() for label in labels.categories])
    except TomfitError as error:
        raise TomfitError(f"{table.name}: {error}") from None
    return trials.assign(**{TREATMENT: np.array(numbers, np.int32)[labels.codes.to_numpy()]})


def seats_of(rows: pd.DataFrame) -> Integers:
    """Return the subject's place among the game's seats, for rows that have a role."""
    roles = rows["role"].to_numpy(dtype=np.int64)
    return roles + 2 * rows[TREATMENT].to_numpy() if TREATMENT in rows else roles


def check_partners_share_payoffs(table: Table, trials: Trials) -> None:
    """Partners share their condition and block, but they may be of different groups."""
    if not trials.pairs:
        return
    met: dict[int, tuple[str, str, int]] = {}
    subjects = trials.frame.drop_duplicates("subject")[["subject", "group", TREATMENT]]
    for subject, group, treatment in subjects.itertuples(index=False):
        first = met.setdefault(trials.pairs[str(subject)], (subject, group, treatment))
        if first[2] != treatment:
            raise TomfitError(
                f'{table.name}: "{first[0]}" (group {first[1]}) and "{subject}" (group {group}) '
                "are linked as partners, but game.payoffs_by gives their groups separate games.\n"
                "If partners are paid differently, make them the two roles of one game."
            )
