"""What the methods say of switching."""

from collections.abc import Iterator

from tomfit.analyses.findings import Findings
from tomfit.analyses.methods import priors_of, with_sources
from tomfit.analyses.switching.population.shares import LEAST_CHANGE, MOST_CORRELATION
from tomfit.analyses.switching.text.caveats import names_of_kind
from tomfit.errors import listed
from tomfit.inference.switching.cells import cells_of


def methods(findings: Findings) -> Iterator[str]:
    config, model = findings.config, findings.config.switching_model
    strategies = config.switching_strategies
    rates = listed((f"{rate:g}" for rate in model.rates), 100)
    rate = f"averaged over {rates}" if len(model.rates) > 1 else f"of {rates}"
    yield (
        "Switching was a hidden Markov model: before each round, with a probability "
        f"{rate}, a player drew a strategy, each equally likely, and its parameters from their "
        "priors. She kept them across the ends of blocks, and every strategy learned from the "
        "recorded moves whether she used it or not."
    )
    if further := strategies[len(config.names) :]:
        if config.checks_adequacy:
            yield "She could also draw the challengers."
        else:
            yield (
                f"She could also draw these challengers: {with_sources(further)}. Their priors "
                f"were: {priors_of(further)}."
            )
    count = sum(cells_of(strategy, model.cells).width for strategy in strategies)
    yield (
        f"The hidden states were {count:,} cells, each a strategy at one value of its parameters: "
        f"at most {model.cells:,} for a strategy, or four times as many if it had three or more "
        "continuous parameters."
    )
    if drawn := names_of_kind(config, "draws"):
        yield f"The cells of {listed(drawn, 99)} were fixed Sobol draws from the prior, not a grid."
    if counted := names_of_kind(config, "counts"):
        yield (
            f"Those of {listed(counted, 99)} predicted by counting her moves. At a switch, the "
            "counts went back to the last of a series of rounds, 8 apart at first and then an "
            "eighth of those played. That is exact without switches and an approximation with them."
        )
    yield (
        "A player counted as switching at a Bayes factor over 3 against a probability of 0. The "
        "shares who switched came from random-effects model selection, with a learned count, among "
        "steadiness, changes of parameters only, and changes of strategy. Steadiness had half of "
        "the prior mass, and the rest was parted as the draws were. "
        "The shares of strategies and families came from the same method at evenly spaced rounds, "
        "with each player's smoothed probabilities as her evidence. A change in a share was taken "
        "among the same players. Its 90% interval combined those of the two shares, with the "
        f"correlation of the players' assignments, capped at {MOST_CORRELATION:g}. A change of "
        f"under {100 * LEAST_CHANGE:.0f} points did not count."
    )
