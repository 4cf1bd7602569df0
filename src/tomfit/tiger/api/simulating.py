"""`tiger.simulate`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tomfit.docstrings import documented
from tomfit.study.arguments import Settings, checked_models, simulation_of, whole_number
from tomfit.tiger.citations import KUMAR
from tomfit.tiger.models import TigerModels
from tomfit.tiger.play.table import simulated_steps


@documented(KUMAR)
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
    """Simulate pairs who play the Tiger Task.

    Parameters
    ----------
    strategy : str
        What the first of each pair plays: "nash", or one of docs/strategies.md#the-tiger-task.
    partner : str, optional
        What her partner plays. By default, the same strategy.
    rounds : int, default 100
        The steps of a block.
    pairs : int, default 15
        How many pairs to simulate.
    $seed
    context : str, default "cooperative"
        "cooperative", "competitive", "alone", or one that `tiger` adds. In the context "alone"
        there are no partners.
    parameters : dict, optional
        By name, one number or one for each pair. Those not given are drawn from the priors.
    partner_parameters : dict, optional
        The same for the partners, who do not take over the values in `parameters`.
    blocks : int, default 1
        How many blocks each pair plays.
    openings : int, optional
        End a block early, once a door has been opened in so many of its steps, by either player.
    $priors
    tiger : dict, optional
        The rules, the payoffs and the models' options. See docs/config.md#tiger.

    Returns
    -------
    pandas.DataFrame
        A row for each step of both players, which `fit` takes with `game="tiger"`. Subjects are
        named after the context, so that the tables of several can be joined.

    Examples
    --------
    >>> import tomfit
    >>> steps = tomfit.tiger.simulate("bayes", rounds=10, pairs=1)
    >>> steps.groupby("subject").size().tolist()
    [10, 10]

    References
    ----------
    $sources

    docs/tiger.md has the rules and the payoffs.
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
