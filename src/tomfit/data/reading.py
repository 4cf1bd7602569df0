"""From the rows that count to the checked trials of a matrix game."""

from tomfit.data.payoffs import check_payoffs
from tomfit.data.section import Reading
from tomfit.data.table import Table
from tomfit.data.trials import Trials, coded_trials, in_playing_order
from tomfit.games.matrix import Bimatrix


def checked_rounds(table: Table, reading: Reading, game: Bimatrix) -> Trials:
    coded = coded_trials(table, reading, game)
    ordered = in_playing_order(table, coded)
    if "payoff" in table.frame:
        check_payoffs(table, coded, reading, game)
    return Trials(ordered, list(table.notes))
