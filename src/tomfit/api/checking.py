"""`check_strategy`."""

from tomfit.api.arguments import Game, checked_models
from tomfit.errors import TomfitError
from tomfit.games.matrix import MatrixGame
from tomfit.validation.contract import check_contract


def check_strategy(strategy: object, game: Game = "matching_pennies") -> list[str]:
    """Run the contract tests on a strategy: a name, a file's path, a module or a class.

    Return the promises that it keeps. A broken one raises a `TomfitError` that says how to mend it.
    """
    models = checked_models([strategy], game=game)
    if not isinstance(models.built_game, MatrixGame):
        raise TomfitError("The contract tests are for matrix games. Give one of those.")
    return check_contract(models.built_strategies[0], models.built_game)
