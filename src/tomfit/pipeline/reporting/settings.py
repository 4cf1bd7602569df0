"""The `report` section of the config."""

from typing import Annotated

from pydantic import Field

from tomfit.settings.fields import Section, Texts

# In place of a strategy: the one that fits each player best.
BEST = "best"


class Reporting(Section):
    subjects: Annotated[Texts, Field(max_length=50)] = []
    """Whose predictions to draw round by round. By default, the best explained and the median."""
    regressors: Texts = []
    """Strategies, or `best`, under which to save everyone's beliefs and prediction errors."""
