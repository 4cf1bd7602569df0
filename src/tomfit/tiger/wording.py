"""What reports say of the Tiger Task and its strategies."""

from collections.abc import Iterator, Sequence

import pandas as pd

from tomfit.citations import Citation
from tomfit.data.section import Reading
from tomfit.errors import listed
from tomfit.report.wording import NASH_IS_NO_EQUILIBRIUM, Wording
from tomfit.strategies.strategy import Strategy
from tomfit.tiger.citations import GMYTRASIEWICZ, KUMAR
from tomfit.tiger.planners import PLANNERS
from tomfit.tiger.rules import LONE
from tomfit.tiger.settings import TigerSettings

_ALIKE_ALONE = [("bayes", "social"), PLANNERS]


class TigerWording(Wording):
    def __init__(self, settings: TigerSettings) -> None:
        self._settings = settings

    def references(self) -> list[Citation]:
        return [KUMAR, GMYTRASIEWICZ] if self._settings.rules == "textbook" else [KUMAR]

    def legend(self, reading: Reading) -> str:
        return (
            f"The steps fit the {self._settings.rules} rules. Gold is a share of openings:\n"
            "well under half, it suggests that left and right are swapped in some column."
        )

    def task(self, moves: str) -> str:
        settings = self._settings
        changes = [
            f"{hint}s right {100 * accuracy:g}% of the time"
            for hint, accuracy in (("growl", settings.growl), ("creak", settings.creak))
            if accuracy
        ]
        changes += [
            f"{payoffs if isinstance(payoffs, str) else 'custom'} payoffs in the context {context}"
            for context, payoffs in settings.payoffs.items()
        ]
        rules = f"the {settings.rules} rules"
        if settings.rules == "textbook":
            rules += f" ({GMYTRASIEWICZ.short})"
        if changes:
            rules += f", with {listed(changes)}"
        return f"{moves} in the Tiger Task ({KUMAR.short}) were modelled under {rules}."

    def options(self, strategies: Sequence[Strategy]) -> Iterator[str]:
        names = {strategy.name for strategy in strategies}
        beliefs, planners = self._settings.beliefs, self._settings.planners
        if "beta" in names:
            yield f"The beta belief started from counts of {beliefs.beta_prior:g}."
        if "social" in names:
            rate = beliefs.partner_opens
            yield (
                f"The social belief took the {beliefs.first} first, updated on "
                f"{beliefs.updates_on.replace('_', ' ')}, and had the partner open at "
                f"{'her observed rate' if rate is None else f'a rate of {rate:g}'}."
            )
        if names & set(PLANNERS):
            yield (
                f"Planners had a rolling horizon of {planners.horizon} and a discount of "
                f"{planners.discount:g}, and their modelled partners acted at random "
                f"{100 * planners.partner_noise:g}% of the time."
            )
        if self._settings.score_predictions:
            yield "Predictions of the partner's action were scored beside the actions."

    def caveats(self, strategies: Sequence[Strategy], overview: pd.DataFrame) -> Iterator[str]:
        names = {strategy.name for strategy in strategies}
        fitted = [[name for name in twins if name in names] for twins in _ALIKE_ALONE]
        alike = [listed(twins) for twins in fitted if len(twins) > 1]
        if alike and len(overview) and (overview["context"] == LONE).any():
            yield (
                f"For lone players these are one and the same: {'; '.join(alike)}. They split the "
                "vote, so their frequencies, families and contrasts there mean little."
            )
        if "ipomdp2" in names:
            yield (
                "ipomdp2 pools its partner's possible beliefs, which can move its evidence by a "
                "nat or more beyond the stated error. If that matters, raise tiger.planners.pools."
            )
        if "nash" in names:
            yield NASH_IS_NO_EQUILIBRIUM
