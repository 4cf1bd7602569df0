"""Matrix games, behind the interface of all games."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Floats, Integers
from tomfit.data.carrying_over import check_seats_last, partner_notes
from tomfit.data.overview import overview
from tomfit.data.reading import checked_rounds
from tomfit.data.section import MATRIX_FORM, Player, Reading
from tomfit.data.table import Table
from tomfit.data.treatments import TREATMENT, check_partners_share_payoffs, with_treatments
from tomfit.data.trials import Trials
from tomfit.data.units import block_layout, moves_in, unit_names
from tomfit.data.worded import in_words, shown_rounds
from tomfit.games.matrix import Bimatrix
from tomfit.inference.evidence.closed_form import closed_form_evidence
from tomfit.play.contract import check_contract
from tomfit.play.histories import MISSED, Histories
from tomfit.play.matrix import play
from tomfit.play.pairings import Pairings
from tomfit.play.players import Players
from tomfit.play.simulation import Simulation
from tomfit.play.streams import Streams
from tomfit.play.switchers import Switchers
from tomfit.report.wording import MatrixWording
from tomfit.strategies.catalogue import CHALLENGERS, PAPERS_NINE
from tomfit.strategies.heuristics import nash
from tomfit.strategies.library import Library
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import Interpretation
from tomfit.study.game import Game
from tomfit.tables import schema


class MatrixGame(Game):
    form = MATRIX_FORM
    reading = Reading
    players = ("subject", "opponent")
    challengers = CHALLENGERS

    def __init__(self, bimatrix: Bimatrix, learning_carries_over: bool = False) -> None:
        super().__init__(bimatrix, MatrixWording(bimatrix, learning_carries_over))
        self._carries_over = learning_carries_over
        self.bimatrix, self.payoffs_differ_by = bimatrix, bimatrix.payoffs_differ_by
        whole = f"round role action opponent_action {TREATMENT if bimatrix.treatments else ''}"
        self.schema = schema("subject group condition block", whole=whole)

    @property
    def default_strategies(self) -> list[str]:
        return [*PAPERS_NINE]

    def strategy(self, entry: str, library: Library, interpretation: Interpretation) -> Strategy:
        return library.strategy(entry, self.bimatrix, interpretation)

    def check_contract(self, strategy: Strategy) -> list[str]:
        return check_contract(strategy, self.bimatrix)

    def checked(self, table: Table, reading: Reading) -> Trials:
        trials = checked_rounds(table, reading, self.bimatrix)
        trials = replace(trials, frame=with_treatments(table, trials.frame, self.bimatrix))
        if self.payoffs_differ_by == "group":
            check_partners_share_payoffs(table, trials)
        if self._carries_over:
            check_seats_last(table, trials.frame, self.bimatrix)
            trials = replace(trials, notes=trials.notes + partner_notes(table, trials.frame))
        return trials

    def check_has_usual_payoffs(self) -> None:
        self.bimatrix.usual()

    def check_can_switch(self) -> None:
        pass

    def overview(self, trials: pd.DataFrame) -> pd.DataFrame:
        return overview(trials, self.bimatrix)

    def in_words(self, trials: pd.DataFrame) -> pd.DataFrame:
        return in_words(trials, self.bimatrix)

    def shown_rounds(self, trials: pd.DataFrame, reading: Reading) -> pd.DataFrame:
        return shown_rounds(trials, self.bimatrix, reading)

    def histories(self, trials: pd.DataFrame, player: Player) -> Histories:
        own, other = moves_in(trials, "action", "opponent_action")
        subjects = Histories(self.seats, *block_layout(trials), own, other)
        subjects = subjects.joined() if self._carries_over else subjects
        return subjects if player == "subject" else subjects.from_the_other_side()

    def opponent_misses(self, histories: Histories) -> Flags:
        return histories.observed == MISSED

    def other_actions(self, trials: pd.DataFrame, player: Player) -> Integers:
        return trials["opponent_action" if player == "subject" else "action"].to_numpy()

    def other_units(self, trials: pd.DataFrame, player: Player) -> pd.DataFrame:
        names = unit_names(trials, "opponent" if player == "subject" else "subject")
        return names.drop(columns="group")

    def chance(self, histories: Histories) -> Floats:
        return closed_form_evidence(histories, nash(), with_posteriors=False).log_evidence

    def play(
        self,
        subjects: Players | Switchers,
        opponents: Sequence[Players],
        pairings: Pairings,
        streams: Streams,
    ) -> Histories:
        return play(self.bimatrix, subjects, opponents, self._as_played(pairings), streams)

    def _as_played(self, pairings: Pairings) -> Pairings:
        return pairings.joined() if self._carries_over else pairings

    def topic(self, subject: Strategy, opponent: Strategy, role: int) -> str:
        return f"{subject.name} against {opponent.name}"

    def simulated_trials(self, simulation: Simulation) -> pd.DataFrame:
        subjects, opponents, game = simulation.subjects, simulation.opponents, self.bimatrix.usual()
        pairings = self._as_played(simulation.pairings)
        played = play(game, subjects, [opponents], pairings, simulation.streams)
        seat = game.seats[simulation.role]
        if isinstance(subjects, Switchers):
            strategies = subjects.strategies
            names = np.array([strategy.name for strategy in strategies])
            by_round = {"strategy": names[subjects.stage_of], **subjects.parameters}
            truth = {name: values.ravel() for name, values in by_round.items()}
        else:
            strategies = [subjects.strategy]
            truth = {name: x.repeat(simulation.length) for name, x in subjects.parameters.items()}
        for name, values in opponents.parameters.items():
            truth[f"opponent_{name}"] = values.repeat(simulation.length)
        trials = pd.DataFrame(
            {
                "subject": np.arange(1, simulation.count + 1).repeat(simulation.length),
                **simulation.numbering,
                "role": self.roles[simulation.role],
                "action": pd.Index(seat.actions)[played.actions],
                "opponent_action": pd.Index(seat.other_actions)[played.observed],
                **truth,
            }
        )
        if any(strategy.uses_payoff_scale for strategy in (*strategies, opponents.strategy)):
            trials["payoff_scale"] = game.payoff_scale
        return trials
