"""The table `behaviour`: what players did, beside what their fitted strategies predict."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tomfit.analyses.adequacy.measures import measures
from tomfit.analyses.adequacy.replicates import Posterior, replicates
from tomfit.analyses.group import GroupSettings, split
from tomfit.data.section import Player
from tomfit.data.units import POPULATION, Units
from tomfit.fingerprints import fingerprint
from tomfit.inference.group.islands import Precision
from tomfit.inference.intervals import TAILS
from tomfit.strategies.strategy import Strategy
from tomfit.study.fitted_players import UNIT

# Only a hundred draws are taken from each player's probabilities.
_ROUGH = Precision(np.inf, np.inf, np.inf, islands=4)


def behaviour_table(
    trials: pd.DataFrame, player: Player, evidence: pd.DataFrame, settings: GroupSettings
) -> pd.DataFrame:
    """Give one side's rows. The evidence is that of both sides, the challengers' included."""
    game, seed = settings.built_game, int(fingerprint(settings.seed, "behaviour", player), 16)
    random = np.random.default_rng(seed)
    matrix = evidence.pivot(index=UNIT, columns="strategy", values="log_evidence")
    units, selector = game.units(trials, player), replace(settings.selector, precision=_ROUGH)
    populations = [
        (labels, rows.index.to_numpy()) for labels, rows in split(units.names, POPULATION)
    ]

    def posterior(side: Units, strategies: list[Strategy]) -> Posterior:
        rows = matrix.loc[pd.MultiIndex.from_frame(side.names[UNIT])]
        log_evidence = rows[[strategy.name for strategy in strategies]].to_numpy().clip(min=-1e300)
        # Given her group: alone, a player with few rounds would take every strategy in turn.
        probabilities = np.empty_like(log_evidence)
        for _, members in populations:
            probabilities[members] = selector(log_evidence[members]).assignments
        return Posterior(side.histories, strategies, probabilities, random)

    others = game.units(trials, "opponent" if player == "subject" else "subject")
    own = posterior(units, settings.built_strategies)
    # A poor model of the opponent would be blamed on hers.
    other = posterior(others, settings.built_strategies + settings.challengers)
    by_replicate = [
        [measures(replicate.chosen(members)) for _, members in populations]
        for replicate in replicates(game, units.histories, own, other, seed)
    ]
    rows = []
    for index, (labels, members) in enumerate(populations):
        for key, observed in measures(units.histories.chosen(members)).items():
            values = [found[index][key] for found in by_replicate if key in found[index]]
            lower, upper = np.quantile(values or [np.nan], TAILS)
            rows.append(
                labels
                | dict(zip(("measure", "first", "last"), key, strict=True))
                | {"observed": observed, "predicted": np.mean(values or [np.nan])}
                | {"lower": lower, "upper": upper, "subjects": len(members)}
            )
    return pd.DataFrame(rows)
