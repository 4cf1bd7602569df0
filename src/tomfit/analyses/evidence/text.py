"""What is said of the evidence, in warnings and in the methods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tomfit.errors import listed
from tomfit.report.phrases import unit_title
from tomfit.strategies.strategy import Strategy


def _unit_names(table: pd.DataFrame) -> list[str]:
    units = table[["player", "subject", "condition"]].drop_duplicates().itertuples(index=False)
    return [
        f"{unit_title(player, subject)} (condition {condition})"
        for player, subject, condition in units
    ]


def evidence_caveats(evidence: pd.DataFrame, tolerance: float | None) -> list[str]:
    caveats = []
    if len(silent := evidence[evidence["rounds"] == 0]):
        caveats.append(
            "Group comparisons leave out these players, who have no recorded move: "
            f"{listed(_unit_names(silent))}."
        )
    is_unfound = np.isinf(evidence["error"]) & np.isneginf(evidence["log_evidence"])
    for strategy, unfound in evidence[is_unfound].groupby("strategy", observed=True, sort=False):
        caveats.append(
            f"At all the parameters that were sampled, {strategy} rules out a move of these "
            f"players, so their evidence for it is taken as zero: {listed(_unit_names(unfound))}."
        )
    evidence = evidence[~is_unfound]
    if tolerance is not None and len(rough := evidence[evidence["error"] > tolerance]):
        caveats.append(
            f"Refinement reached its limit before the tolerance of {tolerance:g} nats, with errors "
            f"up to {rough['error'].max():.2g}, for: {listed(_unit_names(rough))}."
        )
    return caveats


def evidence_methods(strategies: Sequence[Strategy], tolerance: float | None) -> str:
    grid = (
        f"on a grid refined to an estimated error of {tolerance:g} nats"
        if tolerance
        else "on the base grid, without refinement"
    )
    integral = (
        "Each player's evidence in each condition was her likelihood integrated over the prior"
    )
    sampled = [strategy.name for strategy in strategies if strategy.is_sampled]
    if not sampled:
        return f"{integral}, in closed form or {grid}."
    return (
        f"{integral}: for {listed(sampled, len(sampled))} by adaptive importance sampling on "
        f"scrambled Sobol points, to an estimated error of {tolerance:g} nats, and for any other "
        "strategy in closed form or on a grid refined to the same error."
    )
