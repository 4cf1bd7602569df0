"""Priors as configs and strategy files write them."""

from typing import Annotated, Self

from pydantic import Field, PositiveFloat, model_validator

from tomfit.settings.fields import Section
from tomfit.strategies import priors


class PriorChoice(Section):
    uniform: tuple[float, float] | None = None
    """`[low, high]`: all values between them are equally likely. Give exactly one kind of prior."""
    log_uniform: tuple[PositiveFloat, PositiveFloat] | None = None
    """`[low, high]`, both above 0: the value's logarithm is uniform."""
    normal: tuple[float, PositiveFloat] | None = None
    """`[mean, standard deviation]` of a normal distribution."""
    beta: tuple[PositiveFloat, PositiveFloat] | None = None
    """`[a, b]` of a beta distribution, between 0 and 1. `[1, 1]` is uniform."""
    ends: Annotated[float, Field(ge=0, lt=0.5)] | None = None
    """With `beta`: the probability that the value is exactly 0, and as much again that it is
    exactly 1."""
    fixed: float | None = None
    """One value, which BIC and AIC do not count as a parameter."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [self.uniform, self.log_uniform, self.normal, self.beta, self.fixed]
        if sum(kind is not None for kind in kinds) != 1:
            raise ValueError("Give exactly one of uniform, log_uniform, normal, beta and fixed.")
        if self.ends is not None and not self.beta:
            raise ValueError("Only beta takes ends; beta: [1, 1] is uniform.")
        if (limits := self.uniform or self.log_uniform) and limits[0] >= limits[1]:
            raise ValueError("Give the lower limit first, and a higher one second.")
        return self

    def build(self) -> priors.Prior:
        if self.uniform:
            return priors.Uniform(*self.uniform)
        if self.log_uniform:
            return priors.LogUniform(*self.log_uniform)
        if self.normal:
            return priors.Normal(*self.normal)
        if self.beta:
            return priors.Beta(*self.beta, ends=self.ends or 0.0)
        assert self.fixed is not None
        return priors.Fixed(self.fixed)
