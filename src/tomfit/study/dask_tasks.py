"""Run fits as a Dask graph."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from itertools import islice

from tomfit.inference.evidence.result import Evidence, concatenate
from tomfit.play.histories import Histories
from tomfit.strategies.strategy import Strategy

# Takes delayed fits and returns their results. A job sets it when its tasks go to a cluster.
CLUSTER: ContextVar[Callable[[list], list[Evidence]] | None] = ContextVar("cluster", default=None)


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
    import dask.threaded

    from tomfit.inference.evidence.tasks import plan_fit

    plans = [plan_fit(histories, strategy, tolerance, with_posteriors) for strategy in strategies]
    fits = [
        dask.delayed(fit.finish, pure=False)(
            *(dask.delayed(block, pure=False)() for block in fit.grid_blocks)
        )
        for plan in plans
        for fit in plan
    ]
    if compute_on_cluster := CLUSTER.get():
        results = iter(compute_on_cluster(fits))
    else:
        # Given a scheduler's name, Dask would import `distributed` to look for a client.
        scheduler = dask.threaded.get if cores > 1 else dask.get
        results = iter(dask.compute(*fits, scheduler=scheduler, num_workers=cores))
    return [concatenate(list(islice(results, len(plan)))) for plan in plans]
