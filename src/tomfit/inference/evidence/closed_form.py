"""Exact evidence for strategies whose likelihood depends only on counts."""

import numpy as np
from scipy.special import betaincinv, betaln, gammaln, logsumexp, softmax, xlogy

from tomfit.arrays import Floats, Integers
from tomfit.inference.evidence.result import Evidence
from tomfit.inference.intervals import TAILS
from tomfit.play.histories import MISSED, Histories
from tomfit.strategies.priors import Beta, Prior, Uniform
from tomfit.strategies.strategy import Parameters, Strategy


def has_closed_form(strategy: Strategy) -> bool:
    priors = [parameter.prior for parameter in strategy.parameters.values()]
    return strategy.tally is not None and all(map(_as_beta, priors))


def _as_beta(prior: Prior) -> Beta | None:
    if prior == Uniform(0, 1):
        return Beta(1, 1)
    return prior if isinstance(prior, Beta) else None


def closed_form_evidence(
    histories: Histories, strategy: Strategy, with_posteriors: bool
) -> Evidence:
    assert strategy.tally is not None
    all_counts, constant = _count_outcomes(histories, strategy)
    log_evidence, best = constant.copy(), constant.copy()
    free = np.zeros(len(histories), dtype=np.int64)
    posteriors = {}
    for names in strategy.simplexes:
        counts, all_counts = np.split(all_counts, [len(names) + 1], axis=1)
        total = counts.sum(axis=1)
        best += xlogy(counts, counts / np.maximum(total, 1)[:, None]).sum(axis=1)
        free += len(names) * ((total > 0) | (not strategy.tally.is_by_role))
        for name, hits in zip(names, counts.T, strict=False):
            prior = _as_beta(strategy.parameters[name].prior)
            assert prior is not None
            parts = _log_parts(prior, hits, total - hits)
            if len(names) == 1:
                log_evidence += logsumexp(parts, axis=0)
            if with_posteriors:
                posteriors[name] = _summarise(parts, prior.a + hits, prior.b + total - hits)
        if len(names) > 1:
            size = len(names) + 1
            log_evidence += gammaln(size) + gammaln(counts + 1).sum(axis=1) - gammaln(size + total)
    return Evidence(log_evidence, np.zeros(len(histories)), best, free, posteriors)


def closed_form_draws(
    histories: Histories, strategy: Strategy, count: int, random: np.random.Generator
) -> dict[str, Floats]:
    """Return draws from each parameter's posterior, as units x draws."""
    all_counts, _ = _count_outcomes(histories, strategy)
    draws: dict[str, Floats] = {}
    for names in strategy.simplexes:
        counts, all_counts = np.split(all_counts, [len(names) + 1], axis=1)
        if len(names) > 1:
            shares = np.array([random.dirichlet(1 + row, count).T for row in counts])
            draws |= {name: shares[:, index] for index, name in enumerate(names)}
            continue
        prior, (hits, misses) = _as_beta(strategy.parameters[names[0]].prior), counts.T[:, :, None]
        assert prior is not None
        at_zero, between, _ = softmax(_log_parts(prior, hits, misses), axis=0)
        inner = (random.random((len(histories), count)) - at_zero) / between
        draws[names[0]] = betaincinv(prior.a + hits, prior.b + misses, inner.clip(0, 1))
    return draws


def tallied_probabilities(
    histories: Histories, strategy: Strategy, points: int, parameters: Parameters
) -> Floats:
    """Return rounds x points: the probability of each move, without a replay."""
    by_outcome = []
    for names in strategy.simplexes:
        leading = [parameters[name] for name in names]
        by_outcome += [*leading, np.maximum(1 - sum(leading), 0)]
    outcomes, shares = tallied_outcomes(histories, strategy)
    # The added last row serves the outcome -1.
    table = np.array([*by_outcome, np.ones(points)]).take(outcomes, axis=0)
    table *= shares[:, None]
    return table


def tallied_outcomes(histories: Histories, strategy: Strategy) -> tuple[Integers, Floats]:
    """Return each round's outcome, or -1, and her move's share of that outcome's probability."""
    assert strategy.tally is not None
    actions, seats = histories.actions, histories.round_seats
    last_action, last_other = histories.recent_moves(1)
    outcomes, shares = np.full(len(actions), -1), np.ones(len(actions))
    for index, seat in enumerate(histories.seats):
        rounds = np.flatnonzero((seats == index) & (actions != MISSED))
        outcomes[rounds], shares[rounds] = strategy.tally.classify(
            seat, last_action[rounds], last_other[rounds], actions[rounds]
        )
    return outcomes, shares


def _count_outcomes(histories: Histories, strategy: Strategy) -> tuple[Integers, Floats]:
    """Return units x outcomes, and the part of the log-likelihood that no parameter affects."""
    outcomes, shares = tallied_outcomes(histories, strategy)
    count, units = len(histories), histories.round_units
    columns = 1 + sum(len(names) + 1 for names in strategy.simplexes)
    counts = np.bincount(units * columns + outcomes + 1, minlength=count * columns)
    constant = np.add.reduceat(np.log(shares), histories.block_starts[histories.unit_starts[:-1]])
    return counts.reshape(count, columns)[:, 1:], constant


def _log_parts(prior: Beta, hits: Integers, misses: Integers) -> Floats:
    """Return the evidence's three terms: from the mass at 0, from between, from the mass at 1."""
    between = betaln(prior.a + hits, prior.b + misses) - betaln(prior.a, prior.b)
    with np.errstate(divide="ignore"):
        at_zero, at_one = np.log(prior.ends * (hits == 0)), np.log(prior.ends * (misses == 0))
    return np.array([at_zero, np.log1p(-2 * prior.ends) + between, at_one])


def _summarise(log_parts: Floats, a: Floats, b: Floats) -> Floats:
    at_zero, between, at_one = np.exp(log_parts - logsumexp(log_parts, axis=0))
    limits = [betaincinv(a, b, np.clip((tail - at_zero) / between, 0, 1)) for tail in TAILS]
    return np.column_stack([at_one + between * a / (a + b), *limits])
