"""From the rows that count to the checked trials of a matrix game."""

from tomfit.data.cells import translate
from tomfit.data.pairs import pairs_of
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
    if "partner" not in table.frame:
        return Trials(ordered, list(table.notes))
    codes = {str(name).strip(): code for code, name in enumerate(coded["subject"].cat.categories)}
    # A partner whom the filter dropped is no subject.
    partners = translate(table, "partner", lambda name: codes.get(name, -1))
    return Trials(ordered, list(table.notes), pairs_of(coded["subject"], partners))
