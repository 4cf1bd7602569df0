"""The built-in matrix games."""

import re
from collections.abc import Sequence

from tomfit.errors import TomfitError, suggestion
from tomfit.games.matrix import MOST_ACTIONS, Bimatrix, bimatrix, symmetric

GAMES = {
    game.name: game
    for game in [
        bimatrix(
            "matching_pennies",
            actions={"matcher": [0, 1], "mismatcher": [0, 1]},
            payoffs={"matcher": [[1, 0], [0, 1]], "mismatcher": [[0, 1], [1, 0]]},
        ),
        symmetric(
            "rock_paper_scissors",
            ["rock", "paper", "scissors"],
            [[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
        ),
        # Work costs 2 and yields 8. The wage is 4, and is withheld from a shirker who is caught.
        # An inspection costs 1.
        bimatrix(
            "inspection",
            actions={"worker": ["work", "shirk"], "inspector": ["inspect", "trust"]},
            payoffs={"worker": [[2, 2], [0, 4]], "inspector": [[3, -1], [4, -4]]},
        ),
        symmetric("stag_hunt", ["stag", "hare"], [[4, 0], [3, 3]]),
        symmetric("prisoners_dilemma", ["cooperate", "defect"], [[3, 0], [5, 1]]),
        symmetric("coordination", [0, 1], [[1, 0], [0, 1]]),
    ]
}


def named_game(name: str, other_games: Sequence[str] = ()) -> Bimatrix:
    """`other_games` are those of other kinds, which a misspelt name may have meant."""
    if found := re.fullmatch(r"mod_([0-9]{1,9})", name):
        return _mod_game(int(found[1]))
    if name not in GAMES:
        known = [*GAMES, "mod_5", *other_games]
        raise TomfitError(f'"{name}" is not a built-in game. {suggestion(name, known)}')
    return GAMES[name]


def _mod_game(size: int) -> Bimatrix:
    """A point goes to whoever names the number just above the other's; 1 is above the last."""
    if not 2 <= size <= MOST_ACTIONS:
        raise TomfitError(
            f"The Mod game has 2 to {MOST_ACTIONS} numbers. Give a size such as mod_5."
        )
    numbers = range(1, size + 1)
    wins = [[int(own == other % size + 1) for other in numbers] for own in numbers]
    return symmetric(f"mod_{size}", numbers, wins)
