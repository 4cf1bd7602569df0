"""`check_strategy`."""

from tomfit.config.games import AnyModels
from tomfit.study.arguments import GameChoice, checked_models


def check_strategy(strategy: object, game: GameChoice = "matching_pennies") -> list[str]:
    """Run the contract tests on a strategy: a name, a file's path, a module or a class.

    Return the promises that it keeps. A broken one raises a `TomfitError` that says how to mend it.
    """
    models = checked_models(AnyModels, [strategy], game=game)
    return models.built_game.check_contract(models.built_strategies[0])
