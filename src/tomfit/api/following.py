"""`switching`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from tomfit.analyses.group import convergence_caveats
from tomfit.analyses.players import averaged_rounds
from tomfit.analyses.switching import (
    ANALYSIS,
    SwitchingSettings,
    counting_caveats,
    example_rounds,
    flagged,
    grid_caveats,
    prevalence_table,
    sample_caveats,
    share_tables,
    switching_tables,
    worth_drawing,
)
from tomfit.api.fits import warn
from tomfit.config.games import AnyModels
from tomfit.data.formats.sheet import as_text
from tomfit.data.section import Reading
from tomfit.data.trials import UNIT
from tomfit.data.units import POPULATION
from tomfit.docstrings import documented
from tomfit.errors import TomfitError, listed, suggestion
from tomfit.report.colours import palette_of
from tomfit.report.display import html_of, text_of
from tomfit.settings.faults import validated
from tomfit.settings.fields import joined
from tomfit.study.arguments import (
    GameChoice,
    Settings,
    checked_models,
    checked_trials,
    whole_number,
)
from tomfit.study.fitting import fit_tables, in_order
from tomfit.tables import Tables, schema, tidy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Settings = joined("Settings", [AnyModels, SwitchingSettings])


@dataclass(frozen=True, eq=False, repr=False)
class Switching:
    """The result of `tomfit.switching`. Tables about populations are computed when first used.

    Attributes
    ----------
    players : pandas.DataFrame
        Each player's `verdict`, `log_bayes_factor` for switching and likeliest change.
    rounds : pandas.DataFrame
        Each strategy's `probability` in each round of each player.
    """

    players: pd.DataFrame
    rounds: pd.DataFrame
    _settings: SwitchingSettings
    _trials: pd.DataFrame

    @cached_property
    def regressors(self) -> pd.DataFrame:
        """What each player held before each move, averaged by the earlier rounds alone."""
        sides = self.players["player"].unique()
        table = in_order([averaged_rounds(self._trials, side, self._settings) for side in sides])
        # As text, like those of the other tables.
        labels = tidy(schema("subject group condition block"), table)
        return table.assign(**{name: labels[name] for name in labels})

    @property
    def prevalence(self) -> pd.DataFrame:
        """The share of each population who switch, and who change strategy."""
        warn(convergence_caveats({"prevalence": self._prevalence}))
        return self._prevalence

    @property
    def shares(self) -> pd.DataFrame:
        """The share of each strategy and family, at evenly spaced rounds."""
        table = self._over_time["switching_shares"]
        warn([*sample_caveats(self.players), *convergence_caveats({"shares": table})])
        return table

    @property
    def trends(self) -> pd.DataFrame:
        """Whether each family's share rose or fell, among the same players."""
        table = self._over_time["switching_trends"]
        warn([*sample_caveats(self.players), *convergence_caveats({"trends": table})])
        return table

    @cached_property
    def _prevalence(self) -> pd.DataFrame:
        strategies = len(self._settings.switching_strategies)
        return prevalence_table(self.players, strategies, self._settings.seed)

    @cached_property
    def _over_time(self) -> Tables:
        return share_tables(self.players, lambda: [self.rounds], self._settings)

    def figure(
        self,
        subject: object = None,
        *,
        condition: object = None,
        player: str | None = None,
        families: bool = False,
    ) -> "Figure":
        """Draw the strategies' shares over the rounds, or one player's strategies over her moves.

        Parameters
        ----------
        subject : str or int, optional
            Whose strategies to draw, as bands. By default the figure has the shares instead, with
            a panel for each group and condition.
        condition : str or int, optional
            The one condition to draw. It is needed for a subject who has several.
        player : {"subject", "opponent"}, optional
            By default, the first of those that were fitted.
        families : bool, default False
            Draw the shares of the families instead of the strategies'.

        Returns
        -------
        matplotlib.figure.Figure
            A new figure, as the report would draw it, to edit or to save with `savefig`.

        Examples
        --------
        >>> import tomfit
        >>> trials = tomfit.simulate(["nash", "biased"], "nash", 40, 2, switch_at=21)
        >>> found = tomfit.switching(trials, strategies=["nash", "biased"])
        >>> found.figure(subject=1).axes[0].get_ylabel()
        'probability'
        """
        figures: Any = ANALYSIS.helpers()["figures"]
        settings = self._settings
        palette = palette_of([*settings.names, *settings.families], {})
        palette = figures.full_palette(palette, settings)
        units = self._chosen(player or self.players["player"].iloc[0], subject, condition)
        if subject is None:
            shares = worth_drawing(self.shares).merge(units[POPULATION].drop_duplicates())
            shares = shares[shares["kind"] == ("family" if families else "strategy")]
            if not len(shares):
                raise TomfitError(
                    "Shares need several players, rounds and strategies or families.\n"
                    "Draw one player with figure(subject=...)."
                )
            return figures.shares_figure(shares, palette).figure()
        if families:
            raise TomfitError("One player's figure shows strategies.\nLeave out families=True.")
        if len(units) > 1:
            raise TomfitError(
                f'Subject "{subject}" has several conditions ({listed(units["condition"])}).\n'
                "Choose one with condition=..."
            )
        labels = tidy(schema("subject condition block"), self._trials)
        trials = self._trials.assign(**{name: labels[name].to_numpy() for name in labels})
        rounds = example_rounds(
            units[["player", *UNIT]], [self.rounds], [trials], settings.built_game
        )
        return figures.bands_figure(rounds, self.players, settings, palette).figure()

    def _chosen(self, player: str, subject: object, condition: object) -> pd.DataFrame:
        units = self.players
        for column, name in {"player": player, "subject": subject, "condition": condition}.items():
            if name is not None:
                # A column of floats has the labels 1, 2, ..., and not 1.0.
                text = as_text(name) if isinstance(name, float) else str(name)
                known, units = units[column].unique(), units[units[column] == text]
                if not len(units):
                    raise TomfitError(f'There is no {column} "{name}".\n{suggestion(name, known)}')
        return units

    def __repr__(self) -> str:
        return text_of(*self._summary())

    def _repr_html_(self) -> str:
        return html_of(*self._summary())

    def _summary(self) -> tuple[str, pd.DataFrame]:
        verdicts = self.players.groupby([*POPULATION, "verdict"], sort=False).size()
        return (
            f"Switching of {len(self.players):,} players, in .players, .rounds and .regressors, "
            "and of their populations, in .prevalence, .shares and .trends",
            verdicts.unstack(fill_value=0).reset_index().rename_axis(columns=None),
        )


@documented()
def switching(
    trials: pd.DataFrame,
    game: GameChoice = "matching_pennies",
    strategies: Sequence[object] | None = None,
    *,
    rates: Sequence[float] | None = None,
    cells: int | None = None,
    challengers: bool = False,
    players: Sequence[str] = ("subject",),
    priors: Settings = None,
    grid: Settings = None,
    opponent_confidence: str = "highest",
    confidence_update: str = "every_order",
    learning_carries_over: bool = False,
    seed: int = 0,
    cores: int = 1,
) -> Switching:
    """Find who changes strategy, when, and to what, in a matrix game.

    Parameters
    ----------
    $trials
    $game
    $strategies
    rates : list of float, optional
        The probabilities of a switch before any one round, which the model averages over. The
        defaults of this and of `cells` are in docs/config.md#switching.
    cells : int, optional
        The most combinations of a strategy's parameters that are tried. One with three or more
        parameters gets four times as many. More are slower, and more exact.
    challengers : bool, default False
        Whether players may also switch to the challengers of `adequacy`.
    $players
    $priors
    $grid
    $interpretations
    $learning_carries_over
    $seed
    $cores

    Returns
    -------
    Switching
        `.players` has each player's `log_bayes_factor` for switching, a `verdict`, and her
        likeliest change. `.rounds` has each strategy's `probability` in each of her rounds, and
        `.regressors` has the columns of `predict`, averaged over the strategies. For each
        population, `.prevalence` has the share who switch, `.shares` that of each strategy and
        family over the rounds, and `.trends` whether a family's rose or fell.

    Examples
    --------
    >>> import tomfit
    >>> values = {"bias": 0.05, "reply_rate": 0.95}
    >>> trials = tomfit.simulate(
    ...     ["biased", "other_regarding"], "nash", 200, 1, switch_at=101, parameters=values
    ... )
    >>> tomfit.switching(trials).players.loc[0, ["verdict", "from_strategy"]].tolist()
    ['changes_strategy', 'biased']

    References
    ----------
    docs/switching.md describes the model, and how often it is right.
    """
    asked = {"rates": rates, "cells": cells, "challengers": challengers}
    settings = checked_models(
        _Settings,
        game=game,
        strategies=strategies,
        switching={key: value for key, value in asked.items() if value is not None},
        priors=priors,
        grid=grid,
        opponent_confidence=opponent_confidence,
        confidence_update=confidence_update,
        learning_carries_over=learning_carries_over,
        seed=whole_number("seed", seed, 0),
    )
    sides, cores = validated(Reading, {"players": players}).players, whole_number("cores", cores)
    checked = checked_trials(trials, sides, settings)
    parts = [
        switching_tables(
            settings.built_game,
            checked.frame,
            player,
            settings.switching_strategies,
            settings.switching_model,
            cores,
        )
        for player in sides
    ]
    table = in_order([part["switching"] for part in parts])
    rounds = pd.concat([part["switching_rounds"] for part in parts], ignore_index=True)
    coarse = _coarse_grid_caveats(checked.frame, table, settings, cores)
    warn([*checked.notes, *counting_caveats(settings), *coarse])
    return Switching(table, rounds, settings, checked.frame)


def _coarse_grid_caveats(
    trials: pd.DataFrame, players: pd.DataFrame, settings: SwitchingSettings, cores: int
) -> list[str]:
    """Only those who seem to switch need the ordinary fit."""
    # A notebook's trials may name subjects by numbers, which `players` holds as text.
    columns = schema("subject condition")
    game, units = settings.built_game, pd.MultiIndex.from_frame(tidy(columns, trials))
    sides = [
        game.units(trials[units.isin(pd.MultiIndex.from_frame(rows[UNIT]))], player)
        for player, rows in flagged(players).groupby("player")
    ]
    if not sides:
        return []
    strategies, tolerance = settings.built_strategies, settings.tolerance
    evidence, _ = fit_tables(game, sides, strategies, tolerance, with_parameters=False, cores=cores)
    columns = schema("player subject condition strategy", "log_evidence")
    return [*grid_caveats(players, tidy(columns, evidence), settings)]
