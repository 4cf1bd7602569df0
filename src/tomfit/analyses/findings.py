"""What sentences and figures are made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from tomfit.tables import Tables


@dataclass(frozen=True)
class Verdict:
    """Whether the fitted strategies describe one population."""

    # adequate, unclear or inadequate.
    word: str
    # The share with theory of mind that survives the check, and its interval. It may be NaN.
    of_mind: tuple[float, ...]


@dataclass(frozen=True)
class Findings:
    # The whole config, which is an instance of every analysis's settings.
    config: Any
    # Of all analyses.
    tables: Tables
    # The trials as they were counted. Without data it is empty.
    overview: pd.DataFrame
    # By population, for those that an analysis has checked.
    verdicts: Mapping[tuple[str, ...], Verdict] = field(default_factory=dict)
