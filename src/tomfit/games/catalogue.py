"""The built-in games."""

from tomfit.errors import TomfitError, suggestion
from tomfit.games.matrix import MatrixGame, matrix_game

_CYCLE = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
_HANDS = ["rock", "paper", "scissors"]

GAMES = {
    game.name: game
    for game in [
        matrix_game(
            "matching_pennies",
            actions={"matcher": [0, 1], "mismatcher": [0, 1]},
            payoffs={"matcher": [[1, 0], [0, 1]], "mismatcher": [[0, 1], [1, 0]]},
        ),
        matrix_game(
            "rock_paper_scissors",
            actions={"row": _HANDS, "column": _HANDS},
            payoffs={"row": _CYCLE, "column": _CYCLE},
        ),
    ]
}


def named_game(name: str) -> MatrixGame:
    if name not in GAMES:
        raise TomfitError(f'"{name}" is not a built-in game. {suggestion(name, GAMES)}')
    return GAMES[name]
