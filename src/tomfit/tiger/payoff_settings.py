"""The Tiger Task's payoffs as configs and arguments write them: a set's name, or tables."""

from typing import Annotated

from pydantic import AfterValidator, Field

from tomfit.errors import suggestion
from tomfit.settings.fields import Section
from tomfit.tiger.rules import ALONE, PAYOFFS, Payoffs

# Sums of such payoffs over any horizon stay far from overflow.
_Payoff = Annotated[float, Field(ge=-1e100, le=1e100)]
_Row = tuple[_Payoff, _Payoff, _Payoff]


class CustomPayoffs(Section):
    # As [her outcome][the other's], each in the order gold, listen, tiger.
    joint: tuple[_Row, _Row, _Row]
    alone: _Row = ALONE


def _known(choice: str | CustomPayoffs) -> str | CustomPayoffs:
    if isinstance(choice, str) and choice not in PAYOFFS:
        raise ValueError(f'"{choice}" is not a set of payoffs. {suggestion(choice, PAYOFFS)}')
    return choice


PayoffChoice = Annotated[str | CustomPayoffs, AfterValidator(_known)]


def built_payoffs(choice: PayoffChoice) -> Payoffs:
    return PAYOFFS[choice] if isinstance(choice, str) else Payoffs(choice.joint, choice.alone)
