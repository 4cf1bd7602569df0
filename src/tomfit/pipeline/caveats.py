"""What a reader must be told beside the results."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tomfit.errors import listed
from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.group.caveats import group_caveats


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
    overview = pd.DataFrame(plan["data"]["overview"] if plan["data"] else {})
    return [*caveats, *config.built_game.wording.caveats(config.built_strategies, overview)]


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
