"""What the methods paragraph says of the game, the strategies and the software."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tomfit.analyses.settings import StudySettings
from tomfit.citations import Citation
from tomfit.errors import listed
from tomfit.strategies.challengers.rule import TABLE
from tomfit.strategies.strategy import Strategy

# From this order on, the two readings of Eq. 8 differ.
_FIRST_AMBIGUOUS_ORDER = 3


def model_sentences(config: StudySettings) -> Iterator[str]:
    wording, strategies = config.built_game.wording, config.built_strategies
    yield wording.task("Recorded moves" if config.data else "Simulated moves")
    if config.data:
        yield from wording.treatments()
    yield f"The strategies were {with_sources(strategies)}."
    if priors := priors_of(strategies):
        yield f"The priors were: {priors}."
    orders = filter(None, (re.fullmatch(r"tom(\d+)", name) for name in config.names))
    highest = max((int(order[1]) for order in orders), default=0)
    if highest > 1 and config.confidence_update == "lowest_order":
        yield "Of the orders that predicted a move, only the lowest gained confidence (Eq. 6)."
    if highest >= _FIRST_AMBIGUOUS_ORDER:
        yield f"A modelled opponent trusted her {config.opponent_confidence} order (Eq. 8)."
    yield from wording.options(strategies)


def software_sentence(provenance: Mapping[str, Any]) -> str:
    versions = provenance["versions"]
    libraries = [f"{name} {number}" for name, number in versions.items() if name != "tomfit"]
    return (
        f"The analysis used tomfit {versions['tomfit']} ({', '.join(libraries)}), "
        f"with the seed {provenance['seed']}."
    )


def sources_of(strategies: Iterable[Strategy]) -> list[Citation]:
    return [strategy.citation for strategy in strategies if strategy.citation]


def with_sources(strategies: list[Strategy]) -> str:
    return "; ".join(_by_source(strategies))


def priors_of(strategies: list[Strategy]) -> str:
    return "; ".join(_priors(strategies))


def _by_source(strategies: list[Strategy]) -> Iterator[str]:
    by_source: dict[Citation | None, list[str]] = {}
    for strategy in strategies:
        by_source.setdefault(strategy.citation, []).append(strategy.name)
    for citation, names in by_source.items():
        yield f"{', '.join(names)} ({citation.short})" if citation else ", ".join(names)


def _priors(strategies: list[Strategy]) -> Iterator[str]:
    """State each prior once. Strategies are named only where a parameter's priors differ."""
    owners: dict[tuple[str, str], list[str]] = {}
    for strategy in strategies:
        shares = {name for simplex in strategy.simplexes if len(simplex) > 1 for name in simplex}
        for name, parameter in strategy.parameters.items():
            prior = ("bias", "a flat Dirichlet") if name in shares else (name, str(parameter.prior))
            if strategy.lookup and name == TABLE:
                prior = name, "a symmetric Dirichlet with that count in each situation"
            owners.setdefault(prior, []).append(strategy.name)
    parameters = [name for name, _ in owners]
    for (name, stated), names in owners.items():
        if parameters.count(name) > 1:
            yield f"{name} of {listed(dict.fromkeys(names), 99)} {stated}"
        else:
            yield f"{name} {stated}"
