"""`check_strategy`."""

from tomfit.api.arguments import Game, checked_models
from tomfit.validation.contract import check_contract


def check_strategy(strategy: object, game: Game = "matching_pennies") -> list[str]:
    """Run the contract tests on a strategy: a name, a file's path, a module or a class.

    Return the promises that it keeps. A broken one raises a `TomfitError` that says how to mend it.
    """
    models = checked_models([strategy], game=game)
    return check_contract(models.built_strategies[0], models.built_game)
