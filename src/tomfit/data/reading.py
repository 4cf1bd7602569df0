"""From files or a notebook's table to checked trials."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from tomfit.data.paths import Source
from tomfit.data.payoffs import check_payoffs
from tomfit.data.rows import playable_rows
from tomfit.data.section import Data, Reading
from tomfit.data.sources import from_files, from_frame
from tomfit.data.table import Table
from tomfit.data.tiger.steps import checked_steps
from tomfit.data.trials import coded_trials, in_playing_order
from tomfit.games.catalogue import Game
from tomfit.games.tiger import TigerGame


@dataclass(frozen=True)
class Trials:
    # In playing order, with roles and moves as indices into the game. The index holds each row's
    # position among the rows that count.
    frame: pd.DataFrame
    notes: list[str]


def read_trials(sources: Sequence[Source], data: Data, game: Game) -> Trials:
    data = data.for_game(isinstance(game, TigerGame))
    return _checked(from_files(sources, data), data, game)


def take_trials(frame: pd.DataFrame, reading: Reading, game: Game) -> Trials:
    reading = reading.for_game(isinstance(game, TigerGame))
    return _checked(from_frame(frame, reading), reading, game)


def _checked(table: Table, reading: Reading, game: Game) -> Trials:
    table = playable_rows(table, reading)
    if isinstance(game, TigerGame):
        return Trials(*checked_steps(table, reading, game))
    coded = coded_trials(table, reading, game)
    ordered = in_playing_order(table, coded)
    if "payoff" in table.frame:
        check_payoffs(table, coded, reading, game)
    return Trials(ordered, list(table.notes))
