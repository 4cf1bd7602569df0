"""What a reader must be told of the game and the strategies, whichever analyses ran."""

from collections.abc import Iterator

from tomfit.analyses.findings import Findings
from tomfit.errors import listed


def model_caveats(findings: Findings) -> Iterator[str]:
    config, game = findings.config, findings.config.built_game
    in_play = [config.strategy(entry) for _, entry in config.entries_in_play()]
    if scaled := sorted({strategy.name for strategy in in_play if strategy.uses_payoff_scale}):
        yield (
            f"Results for {listed(scaled)} depend on the payoffs' scale, here {game.payoff_scale}."
        )
    yield from game.wording.caveats(config.built_strategies, findings.overview)
