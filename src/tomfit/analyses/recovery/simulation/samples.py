"""Who is simulated for a design: generators, switchers, copies of the fits, and challengers."""

from dataclasses import dataclass, replace
from typing import Literal

from tomfit.analyses.recovery.simulation.designs import Design, Generator, SwitchingGenerator
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.strategies.strategy import Strategy

# So many of each generator's players serve for simulated groups and for parameter recovery.
POOL_PLAYERS = 2000
# For each challenger. They cost five times as much as others, and give only one share.
_MOST_CHALLENGERS = 200

Purpose = Literal["design", "switcher", "as_fitted", "challenger"]


@dataclass(frozen=True)
class Sample:
    """One generator's players."""

    purpose: Purpose
    # As these players are simulated.
    design: Design
    generator: Generator | SwitchingGenerator
    players: int
    # Whether the challengers are fitted to them too.
    is_checked: bool

    @property
    def is_followed(self) -> bool:
        """Whether the model of switching is fitted to them."""
        return self.purpose in ("design", "switcher") and bool(self.design.switchers)

    @property
    def own_strategy(self) -> Strategy | None:
        """Switchers have none."""
        return self.generator.strategy if isinstance(self.generator, Generator) else None


def samples_of(design: Design) -> list[Sample]:
    study, models = design.study, design.models
    challengers = models.challengers if design.has_challengers else []
    checks_all = study.is_a_pool and bool(challengers)
    samples = [
        Sample("design", design, generator, study.players, checks_all)
        for generator in design.generators
    ]
    samples += [
        Sample("switcher", design, switcher, study.players, is_checked=False)
        for switcher in design.switchers
    ]
    # Fixed values or added noise would make them unlike the recorded players.
    if (
        design.uses_data
        and design.parameters == "prior"
        and not (design.fixes_values or design.noise)
    ):
        fitted, players = replace(design, parameters=FITTED), min(study.players, POOL_PLAYERS)
        samples += [
            Sample("as_fitted", fitted, generator, players, is_checked=False)
            for generator in fitted.generators
            if generator.strategy.name in models.names
        ]
    drawn = replace(design, parameters="prior")
    if design.uses_data and not drawn.uses_data and models.built_game.payoffs_differ_by:
        # The challengers must meet the same payoffs as the design's other players.
        drawn = replace(drawn, keeps_seats=True)
    players = min(study.players, POOL_PLAYERS if checks_all else _MOST_CHALLENGERS)
    return samples + [
        Sample(
            "challenger", drawn, Generator(strategy.name, strategy, {}), players, is_checked=True
        )
        for strategy in challengers
    ]


def needs_fits(design: Design) -> bool:
    """Say whether any of its players copy what was fitted to the recorded ones."""
    return any(sample.design.uses_fits for sample in samples_of(design))
