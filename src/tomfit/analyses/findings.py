"""What sentences and figures are made from."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from tomfit.tables import Tables


@dataclass(frozen=True)
class Findings:
    # The whole config, which is an instance of every analysis's settings.
    config: Any
    # Of all analyses.
    tables: Tables
    # The trials as they were counted. Without data it is empty.
    overview: pd.DataFrame
