"""`check_strategy`."""

from tomfit.config.games import AnyModels
from tomfit.docstrings import documented
from tomfit.report.display import html_of
from tomfit.study.arguments import GameChoice, checked_models


class _Promises(list[str]):
    """A list, which a notebook shows with a word on what it means."""

    def _repr_html_(self) -> str:
        return html_of("The strategy passed every test.", *(f"It {promise}." for promise in self))


@documented()
def check_strategy(strategy: object, game: GameChoice = "matching_pennies") -> list[str]:
    """Test that a strategy of your own keeps the promises that fitting relies on.

    Parameters
    ----------
    strategy : str, path, module or class
        The path of its Python file, or anything with the functions `start`, `value` and `learn`.
        A built-in strategy's name works too.
    $game

    Returns
    -------
    list of str
        The promises that it keeps.

    Raises
    ------
    TomfitError
        If it breaks one. The message says how to mend it.

    Examples
    --------
    >>> import tomfit
    >>> promises = tomfit.check_strategy("q_learning")
    >>> len(promises) > 0
    True

    References
    ----------
    docs/your-strategy.md says how to write a strategy, and what is tested.
    """
    models = checked_models(AnyModels, [strategy], game=game)
    return _Promises(models.built_game.check_contract(models.built_strategies[0]))
