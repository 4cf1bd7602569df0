"""`tiger.simulate`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tomfit.study.arguments import Settings, checked_models, simulation_of, whole_number
from tomfit.tiger.models import TigerModels
from tomfit.tiger.play.table import simulated_steps


def simulate(
    strategy: object,
    partner: object = None,
    rounds: int = 100,
    pairs: int = 15,
    seed: int = 0,
    *,
    context: str = "cooperative",
    parameters: Mapping[str, Any] | None = None,
    partner_parameters: Mapping[str, Any] | None = None,
    blocks: int = 1,
    openings: int | None = None,
    priors: Settings = None,
    tiger: Settings = None,
) -> pd.DataFrame:
    """Return the steps of simulated pairs, with rows for both players.

    The partner follows the same strategy unless another is given. A parameter is one number or one
    for each pair; those not given, the partner's too, are drawn from the priors. A block has
    `rounds` steps, or ends with the step of the pair's last of so many `openings`. `tiger` is the
    config's section of that name. Subjects are named after the context, so that the tables of
    several can be joined. In the context "alone" there are no partners.
    """
    names = [strategy] if partner in (None, strategy) else [strategy, partner]
    models = checked_models(TigerModels, names, game="tiger", priors=priors, tiger=tiger)
    simulation = simulation_of(
        models,
        context,
        whole_number("pairs", pairs),
        rounds=rounds,
        blocks=blocks,
        seed=seed,
        parameters=parameters,
        opponent_parameters=partner_parameters,
    )
    last = None if openings is None else whole_number("openings", openings)
    return simulated_steps(models.tiger.task, simulation, last)
