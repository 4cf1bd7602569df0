"""Run fits as a Dask graph."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from tomfit.inference.evidence.result import Evidence, concatenate
from tomfit.inference.switching.model import SwitchingModel
from tomfit.inference.switching.result import Switches
from tomfit.play.histories import Histories
from tomfit.strategies.strategy import Strategy

# Takes delayed tasks and returns their results. A job sets it when its tasks go to a cluster.
CLUSTER: ContextVar[Callable[[list], list] | None] = ContextVar("cluster", default=None)


def compute_evidence(
    histories: Histories,
    strategies: Sequence[Strategy],
    tolerance: float | None,
    *,
    with_posteriors: bool = False,
    cores: int = 1,
) -> list[Evidence]:
    """Fit each strategy to every unit."""
    # These take a quarter of a job's time to start, and few jobs fit.
    import dask

    from tomfit.inference.evidence.tasks import block_fits

    by_strategy = [
        block_fits(histories, strategy, tolerance, with_posteriors) for strategy in strategies
    ]
    fits = [
        dask.delayed(fit.finish, pure=False)(
            *(dask.delayed(block, pure=False)() for block in fit.grid_blocks)
        )
        for blocks in by_strategy
        for fit in blocks
    ]
    results = iter(_computed(fits, cores))
    return [concatenate(list(islice(results, len(blocks)))) for blocks in by_strategy]


def compute_switching(
    histories: Histories, strategies: Sequence[Strategy], model: SwitchingModel, cores: int = 1
) -> Switches:
    """Follow every unit through her rounds, as she may switch among the strategies."""
    import dask

    from tomfit.inference.switching.cells import Cells
    from tomfit.inference.switching.tasks import switches_of, unit_blocks

    cells = Cells(strategies, model.cells)
    tasks = [
        dask.delayed(partial(switches_of, block, cells, np.array(model.rates)), pure=False)()
        for block in unit_blocks(histories, len(cells))
    ]
    return Switches.joined(_computed(tasks, cores))


def _computed(tasks: list, cores: int) -> Sequence[Any]:
    import dask
    import dask.threaded

    if compute_on_cluster := CLUSTER.get():
        return compute_on_cluster(tasks)
    # Given a scheduler's name, Dask would import `distributed` to look for a client.
    scheduler = dask.threaded.get if cores > 1 else dask.get
    return dask.compute(*tasks, scheduler=scheduler, num_workers=cores)
