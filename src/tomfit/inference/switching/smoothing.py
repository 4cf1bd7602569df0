"""From one unit's probabilities in each cell to her evidence for switching, and her strategies.

Before each round she draws a new cell with some probability, the rate. A draw cuts her past off
from her future, so the passes need only keep a sum for each strategy. Arrays run over rates, then
rounds, then strategies.
"""

from dataclasses import dataclass

import numpy as np

from tomfit.arrays import Floats
from tomfit.inference.switching.cells import Cells
from tomfit.inference.switching.counting import latest_starts
from tomfit.inference.switching.filter_kernel import filter_rounds, steady_log_likelihoods
from tomfit.inference.switching.result import Switches
from tomfit.play.histories import starts_of


@dataclass(frozen=True)
class _Pass:
    # Each strategy's probability, and the log-evidence, given the rounds up to and with this one.
    shares: Floats
    log_evidence: Floats

    @classmethod
    def through(cls, table: Floats, cells: Cells, rates: Floats, is_backward: bool) -> "_Pass":
        latest = latest_starts(np.arange(len(table)))
        layout = cells.prior, cells.starts, cells.widths, latest
        joint, scales = filter_rounds(table, *layout, rates, is_backward)
        moves, order = joint.sum(axis=2), slice(None, None, -1 if is_backward else 1)
        log_scale = np.log(scales)[:, order].cumsum(axis=1)[:, order]
        return cls(joint / moves[:, :, None], log_scale + np.log(moves / scales))


def smooth(table: Floats, cells: Cells, rates: Floats) -> Switches:
    """`table` is rounds x cells, for one unit."""
    forward, backward = (_Pass.through(table, cells, rates, way) for way in (False, True))
    by_rate = forward.log_evidence[:, -1]
    weights = _normalised(by_rate)
    # The probability of this rate and of a draw between two rounds, and what the draw lies between.
    apart = forward.log_evidence[:, :-1] + backward.log_evidence[:, 1:] - by_rate[:, None]
    draws = ((weights * rates)[:, None] * np.exp(apart))[:, :, None]
    before, after = forward.shares[:, :-1], backward.shares[:, 1:]

    first = (weights[:, None] * backward.shares[:, 0]).sum(axis=0)
    probability = np.vstack([first, (draws * (after - before)).sum(axis=0)]).cumsum(axis=0)
    probability = probability.clip(min=0)
    taken_up = np.vstack([0 * first, (draws * after * (1 - before)).sum(axis=0)])

    pairs = np.einsum("hta,htb->ab", draws * before, after)
    parameter_changes = pairs.diagonal()[cells.has_parameters].sum()
    np.fill_diagonal(pairs, 0)
    origin, target = np.unravel_index(pairs.argmax(), pairs.shape)
    when = (draws[:, :, 0] * before[:, :, origin] * after[:, :, target]).sum(axis=0)
    by_unit = {
        "log_evidence": _log_mean(by_rate),
        **_accounts(table, cells, rates, by_rate),
        "rate": (weights * rates).sum(),
        "strategy_changes": pairs.sum(),
        "parameter_changes": parameter_changes,
        "from_strategy": origin,
        "to_strategy": target,
        "such_changes": pairs[origin, target],
        "change_step": np.append(0, when).argmax(),
    }
    return Switches(
        **{name: np.array([value]) for name, value in by_unit.items()},
        probability=probability / probability.sum(axis=1, keepdims=True),
        predicted=_predicted(forward, rates),
        taken_up=taken_up,
    )


def _predicted(forward: _Pass, rates: Floats) -> Floats:
    """The rates too are weighed by the earlier rounds alone."""
    strategies, rate = forward.shares.shape[2], rates[:, None, None]
    by_rate = (1 - rate) * forward.shares[:, :-1] + rate / strategies
    later = (_normalised(forward.log_evidence[:, :-1])[:, :, None] * by_rate).sum(axis=0)
    return np.vstack([np.full(strategies, 1 / strategies), later])


def _accounts(table: Floats, cells: Cells, rates: Floats, by_rate: Floats) -> dict[str, float]:
    """Part the paths: those with no draw, with draws in one strategy only, and all others."""
    strategies, gaps = len(cells.parts), len(table) - 1
    steady = _steady(table, cells)
    # The logs of the prior probabilities that she never draws, and that she keeps her strategy.
    never, keeps = gaps * np.log1p(-rates), gaps * np.log1p(-rates * (1 - 1 / strategies))
    # Given that she keeps it, she draws its parameters anew at these rates.
    within = rates / strategies / (1 - rates * (1 - 1 / strategies))
    latest, kept = latest_starts(np.arange(len(table))), np.tile(keeps, (strategies, 1))
    for place in range(strategies):
        own = cells.prior, cells.starts[place : place + 2], cells.widths[place : place + 1], latest
        kept[place] += np.log(filter_rounds(table, *own, within, False)[1]).sum(axis=1)

    parameters = strategy = np.nan
    if gaps and cells.has_parameters.any():
        paths = _log_less(kept, never + steady[:, None])[cells.has_parameters]
        parameters = _log_mean(paths) - _log_mean(_log_less(keeps, never))
    if gaps and strategies > 1:
        paths = _log_less(by_rate, _log_sum(kept) - np.log(strategies))
        strategy = _log_mean(paths) - _log_mean(_log_less(0 * keeps, keeps))
    return {
        "steady_log_evidence": _log_mean(steady),
        "parameter_change_log_evidence": parameters,
        "strategy_change_log_evidence": strategy,
    }


def _steady(table: Floats, cells: Cells) -> Floats:
    """Return each strategy's log-evidence."""
    in_cells = (steady_log_likelihoods(table) + np.log(cells.prior))[cells.drawn(0)]
    firsts = starts_of(cells.widths)[:-1]
    tops = np.maximum.reduceat(in_cells, firsts)
    return tops + np.log(np.add.reduceat(np.exp(in_cells - tops.repeat(cells.widths)), firsts))


# SciPy's versions of these would take longer than the filter, for arrays so small.
def _log_sum(logs: Floats) -> Floats:
    top = logs.max(axis=0)
    return top + np.log(np.exp(logs - top).sum(axis=0))


def _log_mean(logs: Floats) -> float:
    return float(_log_sum(logs.ravel()) - np.log(logs.size))


def _normalised(logs: Floats) -> Floats:
    return np.exp(logs - _log_sum(logs))


def _log_less(whole: Floats, part: Floats) -> Floats:
    """Return the log of a difference. Rounding must not leave nothing."""
    return whole + np.log(-np.expm1(np.minimum(part - whole, -1e-16)))
