"""The Tiger Task, behind the interface of all games. Its contexts take the place of roles."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tomfit.arrays import Floats, Integers
from tomfit.data.section import Player, Reading
from tomfit.data.table import Table
from tomfit.data.trials import Trials
from tomfit.data.units import first_rows
from tomfit.errors import TomfitError
from tomfit.play.histories import Histories
from tomfit.play.pairings import Pairings
from tomfit.play.players import Players
from tomfit.play.simulation import Simulation
from tomfit.play.streams import Streams
from tomfit.play.switchers import Switchers
from tomfit.strategies.library import Library
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import Interpretation
from tomfit.study.game import Game
from tomfit.tables import schema
from tomfit.tiger.play.pairs import play_pairs
from tomfit.tiger.play.record import Record, as_histories, recorded_histories
from tomfit.tiger.play.table import in_words, simulated_steps
from tomfit.tiger.reading.overview import tiger_overview
from tomfit.tiger.reading.partners import check_partners_are_known
from tomfit.tiger.reading.section import TIGER_FORM, TigerReading
from tomfit.tiger.reading.steps import checked_steps
from tomfit.tiger.rules import ACTIONS, LONE, unpacked_choice
from tomfit.tiger.settings import TigerSettings
from tomfit.tiger.wording import TigerWording


class TigerGame(Game):
    form = TIGER_FORM
    reading = TigerReading
    schema = schema(
        "subject group condition block pair partner partner_condition",
        whole="round role action growl creak tiger partner_action prediction",
        flag="partner_timed_out",
    )
    players = ("subject",)
    code = (
        "tiger/game.py",
        "tiger/models.py",
        "tiger/payoff_settings.py",
        "tiger/planners",
        "tiger/play",
        "tiger/reading",
        "tiger/rules.py",
        "tiger/settings.py",
        "tiger/strategies",
    )

    def __init__(self, settings: TigerSettings) -> None:
        super().__init__(settings.task, TigerWording(settings))
        self._settings, self._task = settings, settings.task

    @property
    def default_strategies(self) -> list[str]:
        return self._settings.default_strategies

    def strategy(self, entry: str, library: Library, interpretation: Interpretation) -> Strategy:
        return self._settings.strategy(entry)

    def check_contract(self, strategy: Strategy) -> list[str]:
        raise TomfitError("The contract tests are for matrix games. Give one of those.")

    def checked(self, table: Table, reading: TigerReading) -> Trials:
        return checked_steps(table, reading, self._task)

    def check_can_fit(self, trials: pd.DataFrame, strategies: Sequence[Strategy]) -> None:
        if any(strategy.covariates for strategy in strategies):
            check_partners_are_known(trials, self._task)

    def overview(self, trials: pd.DataFrame) -> pd.DataFrame:
        return tiger_overview(trials, self._task)

    def in_words(self, trials: pd.DataFrame) -> pd.DataFrame:
        record = Record(*(trials[field].to_numpy() for field in Record._fields))
        labels = trials[["subject", "group", "condition", "block", "round", "pair"]]
        return labels.assign(context=np.array(self.roles)[trials["role"]], **in_words(record))

    def shown_rounds(self, trials: pd.DataFrame, reading: Reading) -> pd.DataFrame:
        steps = self.in_words(trials)[["round", "context", *Record._fields]]
        return steps.dropna(axis=1, how="all").fillna("")

    def played_alone(self, overview: pd.DataFrame) -> set[tuple[str, ...]]:
        lone = overview[overview["context"] == LONE]
        return {("subject", row.group, row.condition) for row in lone.itertuples()}

    def histories(self, trials: pd.DataFrame, player: Player) -> Histories:
        return recorded_histories(trials, self._task)

    def other_actions(self, trials: pd.DataFrame, player: Player) -> Integers:
        return trials["partner_action"].to_numpy()

    def other_units(self, trials: pd.DataFrame, player: Player) -> pd.DataFrame:
        """Of several partners, her first counts. One who has none stands in for her."""
        firsts = first_rows(trials)
        return pd.DataFrame(
            {
                "player": player,
                "subject": np.asarray(firsts["partner"]),
                "condition": np.asarray(firsts["partner_condition"]),
            }
        )

    def chance(self, histories: Histories) -> Floats:
        answers = (np.array(unpacked_choice(histories.actions)) >= 0).sum(axis=0)
        unit_rows = histories.block_starts[histories.unit_starts[:-1]]
        return -np.log(len(ACTIONS)) * np.add.reduceat(answers, unit_rows)

    def play(
        self,
        subjects: Players | Switchers,
        opponents: Sequence[Players],
        pairings: Pairings,
        streams: Streams,
    ) -> Histories:
        assert isinstance(subjects, Players)
        record, _ = play_pairs(self._task, subjects, opponents, pairings, streams)
        layout = pairings.unit_starts, pairings.block_starts, pairings.roles
        return as_histories(self._task, *layout, record)

    def topic(self, subject: Strategy, opponent: Strategy, role: int) -> str:
        return f"{subject.name} with {opponent.name}, {self.roles[role]}"

    def simulated_trials(self, simulation: Simulation) -> pd.DataFrame:
        return simulated_steps(self._task, simulation)
