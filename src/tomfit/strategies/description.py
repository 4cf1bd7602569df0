"""What the manual says of a strategy. It stands beside the code, so that both change together."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Description:
    """Strategies that differ only in their order share one."""

    # Markdown: a plain sentence, and then the equations, in the notation of docs/strategies.md.
    text: str
    # Each parameter's symbol, in LaTeX, and its meaning.
    parameters: Mapping[str, tuple[str, str]] = field(default_factory=dict)


# The symbol and the meaning of `temperature`, wherever payoffs are scaled.
NOISE = (r"\beta", "How noisily she chooses. Near 0 she always takes the best action.")
