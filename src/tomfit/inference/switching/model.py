"""The settings of the model of switching."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from tomfit.settings.fields import Section, as_list
from tomfit.settings.limits import at_most

_Rate = Annotated[float, Field(ge=1e-6, lt=1, strict=True)]


class SwitchingModel(Section):
    rates: Annotated[list[_Rate], BeforeValidator(as_list), Field(min_length=1, max_length=100)] = [
        0.002,
        0.005,
        0.0125,
        0.03,
    ]
    """The probabilities of a switch before any one round, which the model averages over. It is
    always compared with a rate of 0."""
    cells: Annotated[int, Field(ge=9, strict=True), at_most(100_000, "cells")] = 500
    """The most combinations of a strategy's parameters that are tried. One with three or more
    parameters gets four times as many."""
