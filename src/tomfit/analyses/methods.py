"""What the methods paragraph says of the game, the strategies and the software."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tomfit.analyses.settings import StudySettings
from tomfit.citations import Citation
from tomfit.errors import listed
from tomfit.strategies.strategy import Strategy

# From this order on, the two readings of Eq. 8 differ.
_FIRST_AMBIGUOUS_ORDER = 3


def model_sentences(config: StudySettings) -> Iterator[str]:
    wording, strategies = config.built_game.wording, config.built_strategies
    yield wording.task("Recorded moves" if config.data else "Simulated moves")
    yield f"The strategies were {'; '.join(_by_source(strategies))}."
    if priors := list(_priors(strategies)):
        yield f"The priors were: {'; '.join(priors)}."
    orders = filter(None, (re.fullmatch(r"tom(\d+)", name) for name in config.names))
    if any(int(order[1]) >= _FIRST_AMBIGUOUS_ORDER for order in orders):
        yield f"A modelled opponent trusted her {config.opponent_confidence} order (Eq. 8)."
    yield from wording.options(strategies)


def software_sentence(provenance: Mapping[str, Any]) -> str:
    versions = provenance["versions"]
    libraries = [f"{name} {number}" for name, number in versions.items() if name != "tomfit"]
    return (
        f"The analysis used tomfit {versions['tomfit']} ({', '.join(libraries)}), "
        f"with the seed {provenance['seed']}."
    )


def references(text: str, config: StudySettings, further: Iterable[Citation]) -> list[str]:
    """Return the references of whatever the text cites."""
    known = [
        *(strategy.citation for strategy in config.built_strategies if strategy.citation),
        *config.built_game.wording.references,
        *further,
    ]
    cited = {citation.reference for citation in known if citation.short in text}
    return sorted(cited, key=str.casefold)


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
            owners.setdefault(prior, []).append(strategy.name)
    parameters = [name for name, _ in owners]
    for (name, stated), names in owners.items():
        if parameters.count(name) > 1:
            yield f"{name} of {listed(dict.fromkeys(names), 99)} {stated}"
        else:
            yield f"{name} {stated}"
