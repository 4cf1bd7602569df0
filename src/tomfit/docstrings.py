"""The texts of the arguments that several public functions share."""

import inspect
import textwrap
from collections.abc import Callable
from string import Template
from typing import TypeVar

from tomfit.citations import Citation

Function = TypeVar("Function", bound=Callable[..., object])

_ARGUMENTS = {
    "trials": """trials : pandas.DataFrame
    A row for each round, with the columns `subject`, `round`, `role`, `action` and
    `opponent_action`, and optionally `block`, `condition` and `group`. A symmetric game needs
    no `role`. NaN is a missed move. `read_trials` and `simulate` give such a table. See
    docs/your-data.md.""",
    "game": """game : str or dict, default "matching_pennies"
    The name of a built-in game, or a dict with your own actions and payoffs. See docs/games.md.""",
    "strategies": """strategies : list, optional
    The strategies to fit. Each is a name from docs/strategies.md, or your own as a file's path,
    a module or a class. In a matrix game, the default is the nine of de Weerd et al.""",
    "tolerance": """tolerance : float or None, default 0.05
    How large the estimated error of each log evidence may be. A lower one takes longer. None
    keeps the starting grid, whatever its error.""",
    "players": """players : list of str, default ("subject",)
    Whose moves to explain: "subject", "opponent" or both.""",
    "priors": """priors : dict, optional
    Priors in place of the default ones, such as `{"learning_speed": {"uniform": [0.1, 0.9]}}`.
    A key such as "tom1.temperature" applies to one strategy alone. See docs/config.md#priors.""",
    "grid": """grid : dict, optional
    How many values of a parameter to start from, such as `{"learning_speed": 200}`. Its keys are
    like those of `priors`.""",
    "interpretations": """opponent_confidence : {"highest", "first"}, default "highest"
    Which of her orders of theory of mind an opponent is thought to trust. It matters from `tom3`
    on. See docs/strategies.md.
confidence_update : {"every_order", "lowest_order"}, default "every_order"
    Which of the orders that predicted a move gain confidence. It matters from `tom2` on.""",
    "learning_carries_over": """learning_carries_over : bool, default False
    Whether learning goes on from one block of a condition to the next. Unless the blocks are
    numbered or the rounds run on, give their order in a column `block_order`.""",
    "tiger": """tiger : dict, optional
    For the Tiger Task: its rules, payoffs and models' options. See docs/config.md#tiger. Its
    trials have columns of their own, which docs/tiger.md describes.""",
    "seed": """seed : int, default 0
    The seed of the random numbers. The same seed gives the same result.""",
    "cores": """cores : int, default 1
    How many processor cores to use. It changes no result.""",
    "kind": """kind : str, optional
    What the scores are, if not log evidence: "max_log_likelihood", "negative_log_likelihood",
    "aic", "bic", or VBA's "vba_aic" and "vba_bic", for which higher is better.""",
    "method": """method : {"exact", "variational"}, default "exact"
    "exact" samples the posterior. "variational" is the approximation that VBA uses.""",
}


def documented(*sources: Citation) -> Callable[[Function], Function]:
    """Fill in a docstring: `$game` becomes that argument's text, and `$sources` the references."""

    def fill(function: Function) -> Function:
        references = "\n\n".join(
            textwrap.fill(source.reference, 96, break_on_hyphens=False) for source in sources
        )
        # `python -OO` leaves no docstrings.
        template = Template(inspect.cleandoc(function.__doc__ or ""))
        function.__doc__ = template.substitute(_ARGUMENTS, sources=references)
        return function

    return fill
