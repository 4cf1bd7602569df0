"""From the rows that count to the checked trials of a matrix game."""

import pandas as pd

from tomfit.data.cells import translate
from tomfit.data.pairs import pairs_of
from tomfit.data.payoffs import check_payoffs
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.trials import BLOCK, Trials, coded_trials, continues, in_playing_order
from tomfit.games.matrix import Bimatrix
from tomfit.play.histories import MISSED


def checked_rounds(table: Table, reading: Reading, game: Bimatrix) -> Trials:
    coded = coded_trials(table, reading, game)
    ordered = in_playing_order(table, coded)
    if "payoff" in table.frame:
        check_payoffs(table, coded, reading, game)
    if _opponent_seems_to_lag(ordered) and not reading.columns.previous_opponent_action:
        table = table.with_note(
            "The opponent's move is missed in the first round of every block, and seldom later. "
            "If the column holds her move of the round before, name it previous_opponent_action."
        )
    if "partner" not in table.frame:
        return Trials(ordered, list(table.notes))
    codes = {str(name).strip(): code for code, name in enumerate(coded["subject"].cat.categories)}
    # A partner whom the filter dropped is no subject.
    partners = translate(table, "partner", lambda name: codes.get(name, -1))
    return Trials(ordered, list(table.notes), pairs_of(coded["subject"], partners))


def _opponent_seems_to_lag(trials: pd.DataFrame) -> bool:
    is_missed = trials["opponent_action"].to_numpy() == MISSED
    if not is_missed[0]:
        return False
    is_later = continues(trials, BLOCK)
    return bool(is_missed[~is_later].all() and is_later.any() and is_missed[is_later].mean() < 0.2)
