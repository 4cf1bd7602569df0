"""What is said of the evidence, in warnings and in the methods."""

import pandas as pd

from tomfit.errors import listed
from tomfit.report.phrases import unit_title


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
    if tolerance is not None and len(rough := evidence[evidence["error"] > tolerance]):
        caveats.append(
            f"Refinement reached its limit before the tolerance of {tolerance:g} nats, with errors "
            f"up to {rough['error'].max():.2g}, for: {listed(_unit_names(rough))}."
        )
    return caveats


def evidence_methods(tolerance: float | None) -> str:
    grid = (
        f"on a grid refined to an estimated error of {tolerance:g} nats"
        if tolerance
        else "on the base grid, without refinement"
    )
    return (
        "Each player's evidence in each condition was her likelihood integrated over the prior, "
        f"in closed form or {grid}."
    )
