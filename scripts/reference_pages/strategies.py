"""The strategies in docs/strategies.md, from their own records."""

from collections.abc import Iterator
from itertools import groupby

from reference_pages.markdown import table
from tomfit.config.games import AnyModels
from tomfit.strategies.catalogue import BAYESIAN, NAMES, PAPERS_NINE
from tomfit.strategies.strategy import Strategy
from tomfit.study.arguments import checked_models
from tomfit.tiger.settings import TigerSettings

# The strategies that share one description.
Kind = list[Strategy]


def sections() -> dict[str, list[Kind]]:
    challengers = ("rule", "pattern", "recency")
    rivals = [name for name in NAMES if name not in (*PAPERS_NINE, *BAYESIAN, *challengers)]
    in_matrix_games = {
        "The default nine": PAPERS_NINE,
        "Bayesian theory of mind": BAYESIAN,
        "Rivals": rivals,
        "Challengers": challengers,
    }
    found = {
        heading: checked_models(AnyModels, names).built_strategies
        for heading, names in in_matrix_games.items()
    }
    # Scoring predictions adds a parameter.
    tiger = TigerSettings(score_predictions=True)
    found["The Tiger Task"] = [tiger.strategy(name) for name in TigerSettings().default_strategies]
    return {
        heading: [list(kind) for _, kind in groupby(strategies, lambda each: each.description)]
        for heading, strategies in found.items()
    }


def names_of(strategies: list[Strategy]) -> str:
    return ", ".join(f"`{strategy.name}`" for strategy in strategies)


def overview_rows(kind: Kind) -> Iterator[tuple[str, ...]]:
    anchor = "-".join(strategy.name for strategy in kind)
    for strategy in kind:
        meaning = strategy.meaning[0].upper() + strategy.meaning[1:]
        yield f"[`{strategy.name}`](#{anchor})", meaning, f"`{strategy.family}`"


def parameter_rows(kind: Kind) -> Iterator[tuple[str, ...]]:
    parameters = {name: each for member in kind for name, each in member.parameters.items()}
    optional = {name: each for member in kind for name, each in member.optional.items()}
    for name, parameter in (parameters | optional).items():
        symbol, meaning = kind[0].description.parameters[name]
        owners = [strategy for strategy in kind if name in strategy.all_parameters]
        if len(owners) < len(kind):
            meaning += f" For {names_of(owners)}."
        prior = "not fitted unless you give it one" if name in optional else str(parameter.prior)
        yield f"`{name}`", f"${symbol}$" if symbol else "", meaning, prior


def entry(kind: Kind) -> Iterator[str]:
    yield f"### {names_of(kind)}"
    yield kind[0].description.text.strip()
    if rows := list(parameter_rows(kind)):
        yield table(("Parameter", "Symbol", "Meaning", "Default prior"), rows)
    citation = kind[0].citation
    yield f"**Source:** {citation.reference if citation else 'None is cited.'}"


def blocks() -> Iterator[str]:
    found = sections()
    yield "## All strategies"
    rows = [row for kinds in found.values() for kind in kinds for row in overview_rows(kind)]
    yield table(("Name", "Meaning", "Family"), rows)
    for heading, kinds in found.items():
        yield f"## {heading}"
        for kind in kinds:
            yield from entry(kind)
