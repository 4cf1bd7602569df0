"""What a reader must be told beside the results."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tomfit.errors import listed
from tomfit.games.catalogue import Game
from tomfit.games.matrix import MatrixGame
from tomfit.games.tiger import LONE
from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.group.caveats import group_caveats
from tomfit.strategies.planning import PLANNERS

_ALIKE_ALONE = [("bayes", "social"), PLANNERS]


def run_caveats(tables: Mapping[str, pd.DataFrame], plan: Plan) -> list[str]:
    config = Config.from_plan(plan)
    caveats = []
    if plan["data"]:
        caveats += plan["data"]["notes"] + evidence_caveats(tables["evidence"], config.tolerance)
        caveats += group_caveats(
            tables["evidence"], {name: tables[name] for name in tables if "fit" not in tables[name]}
        )
    if "tiger_warnings" in tables:
        caveats += tables["tiger_warnings"]["warning"].tolist()
    if config.designs and (tables["designs"]["largest_error"] > (config.tolerance or np.inf)).any():
        caveats.append(
            "Some simulated players' evidence missed the tolerance: see designs.parquet."
        )
    simulated = [strategy for design in config.designs for strategy in design.strategies]
    if scaled := {one.name for one in config.built_strategies + simulated if one.uses_payoff_scale}:
        caveats.append(
            f"Results for {listed(sorted(scaled))} depend on the payoffs' scale, "
            f"here {config.built_game.payoff_scale}."
        )
    alike = [[name for name in names if name in config.names] for names in _ALIKE_ALONE]
    alike = [names for names in alike if len(names) > 1]
    if alike and plan["data"] and LONE in plan["data"]["overview"].get("context", []):
        caveats.append(
            f"For lone players these are one and the same: {'; '.join(map(listed, alike))}. They "
            "split the vote, so their frequencies, families and contrasts there mean little."
        )
    if "ipomdp2" in config.names:
        caveats.append(
            "ipomdp2 pools its partner's possible beliefs, which can move its evidence by a nat or "
            "more beyond the stated error. If that matters, raise tiger.planners.pools."
        )
    if "nash" in config.names and not _is_uniform_play_stable(config.built_game):
        caveats.append('"nash" means uniform play, which is not an equilibrium of this game.')
    return caveats


def _is_uniform_play_stable(game: Game) -> bool:
    return isinstance(game, MatrixGame) and all(
        np.ptp(seat.scaled_payoffs.mean(axis=1)) <= 1e-9 for seat in game.seats
    )


def unit_names(table: pd.DataFrame) -> list[str]:
    """Name the units of a table's rows, for a message."""
    units = table[["player", "subject", "condition"]].drop_duplicates().itertuples(index=False)
    return [
        f"{'the opponent of ' * (player == 'opponent')}{subject} (condition {condition})"
        for player, subject, condition in units
    ]


def evidence_caveats(evidence: pd.DataFrame, tolerance: float | None) -> list[str]:
    caveats = []
    if len(silent := evidence[evidence["rounds"] == 0]):
        caveats.append(
            "Group comparisons leave out these players, who have no recorded move: "
            f"{listed(unit_names(silent))}."
        )
    if tolerance is not None and len(rough := evidence[evidence["error"] > tolerance]):
        caveats.append(
            f"Refinement reached its limit before the tolerance of {tolerance:g} nats, with errors "
            f"up to {rough['error'].max():.2g}, for: {listed(unit_names(rough))}."
        )
    return caveats
