"""Recovery for players who are more like real ones: as noisy as they are, or of no fitted kind."""

import numpy as np
import pandas as pd

from tomfit.analyses.recovery.assessment import Assessment, Judged
from tomfit.analyses.recovery.classification import best_strategies, proportion
from tomfit.analyses.recovery.scores import tie_breakers, truth_of
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.arrays import Floats, Integers


def fitted_accuracy(judged: Assessment) -> dict[str, Floats]:
    """Return how often the best strategy is right at the fitted parameters, as columns."""
    if judged.design.parameters == FITTED:
        right, players = judged.scorecard.right.sum(), judged.scorecard.players.sum()
    else:
        copies = judged.of("as_fitted")
        right = sum((_best(judged, copy) == truth_of(copy.sample)).sum() for copy in copies)
        players = sum(copy.sample.players for copy in copies)
    return proportion("fitted_accuracy", np.array([right]), np.array([players]))


def challenger_credit(judged: Assessment) -> pd.DataFrame:
    """Count the challengers' players whose best strategy has theory of mind."""
    config = judged.config
    own, checking = config.built_strategies, config.built_strategies + config.challengers
    of_mind = np.array([strategy.has_theory_of_mind for strategy in checking])
    counts = {
        players.sample.generator.label: {
            "players": players.sample.players,
            "credited": of_mind[_best(judged, players, len(own))].sum(),
            "checked_credited": of_mind[_best(judged, players)].sum(),
        }
        for players in judged.of("challenger")
    }
    if not counts:
        return pd.DataFrame()
    table = pd.DataFrame.from_dict(counts, orient="index")
    table.loc["all"] = table.sum()
    return table.reset_index(names="generator").assign(
        **proportion("share", table["credited"], table["players"]),
        **proportion("checked_share", table["checked_credited"], table["players"]),
    )


def _best(judged: Assessment, players: Judged, columns: int | None = None) -> Integers:
    uniforms = tie_breakers(judged.config.seed, players.sample, range(len(players.scores)))
    return best_strategies(players.scores[:, :columns], uniforms)
