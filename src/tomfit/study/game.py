"""What a game answers for itself, so that no shared code need ask which game it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from tomfit.arrays import Flags, Floats, Integers
from tomfit.data.block_order import with_blocks_in_order
from tomfit.data.covariates import OWN_COLUMNS, read_covariates
from tomfit.data.layouts.rounds import BESIDE_ROLE, with_rounds_by_role
from tomfit.data.pairs import pairs_in
from tomfit.data.paths import Source
from tomfit.data.rows import playable_rows
from tomfit.data.section import Data, Player, Reading, TableForm
from tomfit.data.sources import from_files, from_frame
from tomfit.data.table import Table
from tomfit.data.trials import Trials
from tomfit.data.units import Units, unit_names
from tomfit.errors import TomfitError
from tomfit.games.definition import Definition
from tomfit.play.histories import Histories
from tomfit.play.pairings import Pairings
from tomfit.play.players import Players
from tomfit.play.simulation import Simulation
from tomfit.play.streams import Streams
from tomfit.play.switchers import Switchers
from tomfit.report.wording import Wording
from tomfit.strategies.library import Library
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import Interpretation


class Game(ABC):
    form: ClassVar[TableForm]
    # The settings that its table can be read with.
    reading: ClassVar[type[Reading]]
    # Of its checked trials.
    schema: pa.Schema
    # Whose moves a row of its table holds.
    players: ClassVar[tuple[Player, ...]]
    # Its own folders and files that a fit depends on, beside those that all games share.
    code: ClassVar[tuple[str, ...]] = ()
    # The strategies against which the fitted ones are checked. Without any, there is no check.
    challengers: ClassVar[tuple[str, ...]] = ()
    # The column of the trials on which its payoffs depend, if any.
    payoffs_differ_by: str | None = None

    def __init__(self, definition: Definition, wording: Wording) -> None:
        self.name, self.roles, self.seats = definition.name, definition.roles, definition.seats
        self.identity, self.payoff_scale = definition.identity, definition.payoff_scale
        self.role_index = definition.role_index
        self.wording = wording

    def read_trials(
        self,
        sources: Sequence[Source],
        data: Data,
        covariates: Sequence[str] = (),
        needs_block_order: bool = False,
    ) -> Trials:
        return self._read(partial(from_files, sources), data, covariates, needs_block_order)

    def take_trials(
        self,
        frame: pd.DataFrame,
        players: Sequence[Player] = ("subject",),
        covariates: Sequence[str] = (),
        needs_block_order: bool = False,
    ) -> Trials:
        """Check a notebook's table."""
        self.check_players(players)
        reading = self.reading(players=[*players])
        trials = self._read(partial(from_frame, frame), reading, covariates, needs_block_order)
        return replace(trials, pairs=trials.pairs or pairs_in(frame))

    def _read(
        self,
        table_of: Callable[[Any], Table],
        reading: Reading,
        covariates: Sequence[str],
        needs_block_order: bool,
    ) -> Trials:
        is_ordered = needs_block_order or reading.states_block_order
        if reading.block_order or not is_ordered:
            reading = reading.without_order_column()
        further = (name for name in covariates if name not in OWN_COLUMNS)
        reading = reading.in_form(self.form).with_covariates(further)
        table = playable_rows(table_of(reading), reading)
        # Other configs keep the file's numbers, which their tables have always had.
        if is_ordered and BESIDE_ROLE in table.frame:
            table = with_rounds_by_role(table, "condition")
        trials = self.checked(table, reading)
        if is_ordered:
            trials = with_blocks_in_order(table, trials, reading)
        values, notes = read_covariates(table, trials.frame, covariates)
        return replace(trials, notes=trials.notes + notes, covariates=values)

    def units(self, trials: pd.DataFrame, player: Player = "subject") -> Units:
        return Units(unit_names(trials, player), self.histories(trials, player))

    def with_role(self, seat: int, role: object) -> int:
        """Return the seat of this role, under the payoffs of that seat."""
        return seat - seat % len(self.roles) + self.role_index(role)

    def check_has_usual_payoffs(self) -> None:  # noqa: B027
        """Refuse to simulate players who copy no recorded one, if only those have payoffs."""

    def check_can_switch(self) -> None:
        """Refuse players who change strategy, unless the game provides for them."""
        raise TomfitError(
            "Players who switch are for matrix games only. In this game each keeps one strategy."
        )

    def check_players(self, players: Sequence[Player]) -> None:
        if not set(players) <= set(self.players):
            raise TomfitError(
                "In this game each player has her own rows, so all are fitted as subjects. "
                "Take opponent out."
            )

    @property
    @abstractmethod
    def default_strategies(self) -> list[str]: ...

    @abstractmethod
    def strategy(self, entry: str, library: Library, interpretation: Interpretation) -> Strategy:
        """Build what an entry of the config's `strategies` names."""

    @abstractmethod
    def check_contract(self, strategy: Strategy) -> list[str]:
        """Return the promises that a user's strategy keeps, or raise at a broken one."""

    @abstractmethod
    def checked(self, table: Table, reading: Any) -> Trials:
        """Check the rows that count, and code them. `reading` is of this game's kind."""

    def opponent_misses(self, histories: Histories) -> Flags:
        """Mark the rounds whose missed move of the other's `play` can copy."""
        return np.zeros(len(histories.actions), dtype=bool)

    def check_can_fit(self, trials: pd.DataFrame, strategies: Sequence[Strategy]) -> None:  # noqa: B027
        """Refuse trials that lack something which these strategies need."""

    @abstractmethod
    def overview(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Count what was read, for each group, condition and role. Shares are its only floats."""

    @abstractmethod
    def in_words(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Turn checked trials into a table that `take_trials` accepts."""

    @abstractmethod
    def shown_rounds(self, trials: pd.DataFrame, reading: Reading) -> pd.DataFrame:
        """Give a few rounds of one block as text, for the user to hold against her file."""

    def played_alone(self, overview: pd.DataFrame) -> set[tuple[str, ...]]:
        """Return the populations that had no other mind to reason about."""
        return set()

    @abstractmethod
    def histories(self, trials: pd.DataFrame, player: Player) -> Histories: ...

    @abstractmethod
    def other_actions(self, trials: pd.DataFrame, player: Player) -> Integers:
        """Return what the player's opponent or partner did in each round."""

    @abstractmethod
    def other_units(self, trials: pd.DataFrame, player: Player) -> pd.DataFrame:
        """Name whom each unit played, by player, subject and condition."""

    @abstractmethod
    def chance(self, histories: Histories) -> Floats:
        """Return each unit's log-likelihood if she had answered at random."""

    @abstractmethod
    def play(
        self,
        subjects: Players | Switchers,
        opponents: Sequence[Players],
        pairings: Pairings,
        streams: Streams,
    ) -> Histories:
        """Simulate the subjects' rounds, to be fitted."""

    @abstractmethod
    def topic(self, subject: Strategy, opponent: Strategy, role: int) -> str:
        """Name a simulation, which seeds its random numbers."""

    @abstractmethod
    def simulated_trials(self, simulation: Simulation) -> pd.DataFrame:
        """Simulate a table that `take_trials` accepts, with the true parameters beside it."""
