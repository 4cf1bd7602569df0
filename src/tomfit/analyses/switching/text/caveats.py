"""What a reader must be told beside results about switching, in a run and in a notebook."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from tomfit.analyses.findings import Findings
from tomfit.analyses.group import convergence_caveats, split
from tomfit.analyses.switching.population.sample import MOST_PLAYERS
from tomfit.analyses.switching.population.schemas import POPULATION_SCHEMAS
from tomfit.analyses.switching.settings import SwitchingSettings
from tomfit.analyses.switching.tables import NO_MOVES
from tomfit.data.units import POPULATION
from tomfit.errors import listed
from tomfit.inference.switching.cells import Kind, cells_of
from tomfit.inference.switching.result import NO_CHANGE_FOUND
from tomfit.report.phrases import unit_title
from tomfit.study.fitted_players import UNIT


def flagged(players: pd.DataFrame) -> pd.DataFrame:
    """Return the players whose verdict is a change of any kind."""
    return players[~players["verdict"].isin([NO_CHANGE_FOUND, NO_MOVES])]


def who_is(player: str, subject: str, condition: str) -> str:
    return unit_title(player, subject) + ("" if condition == "all" else f" (condition {condition})")


def names_of_kind(settings: SwitchingSettings, kind: Kind) -> list[str]:
    most = settings.switching_model.cells
    return [
        each.name for each in settings.switching_strategies if cells_of(each, most).kind == kind
    ]


def counting_caveats(settings: SwitchingSettings) -> Iterator[str]:
    if counted := names_of_kind(settings, "counts"):
        yield (
            f"In the model of switching, predictions under {listed(counted, 99)} come from counts "
            "of a player's moves, which can start again only at set rounds. That is exact if she "
            "never switches, and an approximation if she does: a switch to such a strategy tends "
            "to be placed at one of those rounds."
        )


def grid_caveats(
    players: pd.DataFrame, evidence: pd.DataFrame, settings: SwitchingSettings
) -> Iterator[str]:
    """Name the flagged players whom the ordinary fit, with its finer grid, explains as well."""
    found = flagged(players)
    fits = evidence[evidence["strategy"].isin(settings.names)].merge(found[UNIT])
    if fits.empty:
        return
    matrix = fits.pivot(index=UNIT, columns="strategy", values="log_evidence")
    # Challengers keep their part of the prior, or leaving them out would favour steadiness.
    steady = logsumexp(matrix.to_numpy(), axis=1) - np.log(len(settings.switching_strategies))
    found = found.join(pd.Series(steady, matrix.index, name="refined"), on=UNIT)
    doubted = found[found["refined"] >= found["log_evidence"]]
    if len(doubted):
        names = map(who_is, doubted["player"], doubted["subject"], doubted["condition"])
        yield (
            f"Of the players who seem to switch, {len(doubted):,} of {len(found):,} can be "
            f"explained as well by one steady strategy on the ordinary fit's finer grid: "
            f"{listed(names)}. A coarse grid can look like a change of parameters. Raise "
            f"switching.cells (in a notebook, cells), now {settings.switching_model.cells}."
        )


def sample_caveats(players: pd.DataFrame) -> Iterator[str]:
    if any(len(members) > MOST_PLAYERS for _, members in split(players, POPULATION)):
        yield (
            f"Where a set has over {MOST_PLAYERS:,} players, its shares over time and its trends "
            f"come from a sample of {MOST_PLAYERS:,}, which their names decide."
        )


def caveats(findings: Findings) -> Iterator[str]:
    tables, config = findings.tables, findings.config
    yield from counting_caveats(config)
    yield from grid_caveats(tables["switching"], tables["evidence"], config)
    yield from sample_caveats(tables["switching"])
    yield from convergence_caveats({name: tables[name] for name in POPULATION_SCHEMAS})
