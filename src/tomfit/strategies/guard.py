"""Run a user's functions, check what they return, and point at her line when they fail."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from tomfit.arrays import Floats, Integers
from tomfit.errors import TomfitError
from tomfit.games.matrix import Seat
from tomfit.strategies.choice import DIRECT, ChoiceRule
from tomfit.strategies.strategy import Learner, Parameters, State

# An empty entry that keeps the number of lanes, since her state may have no arrays.
_LANES = "_lanes"
# Parameters and descriptions become columns beside these.
RESERVED_NAMES = {
    *("subject", "group", "condition", "block", "round", "role", "pair"),
    *("action", "opponent_action", "probability"),
}


@contextmanager
def explaining(file: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The strategy was at {_place_of(interrupt, file)}.")
        raise
    except (Exception, SystemExit) as error:
        raise TomfitError(
            f"{_place_of(error, file)}: {type(error).__name__}: {error}\n"
            "Mend the strategy; docs/your-strategy.md says what each function gets and returns."
        ) from error


def _place_of(error: BaseException, file: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
    return f"{file}, line {line}" if line else file


def guarded_learner(definition: Any, origin: str, choice: ChoiceRule) -> Learner:
    def place(name: str) -> str:
        code = getattr(getattr(definition, name), "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}" if code else origin

    def call(name: str, *arguments: object) -> Any:
        function = getattr(definition, name)
        with explaining(function.__code__.co_filename if hasattr(function, "__code__") else origin):
            return function(*arguments)

    def hers(state: State) -> State:
        return {key: array for key, array in state.items() if key != _LANES}

    def learning(parameters: Parameters) -> Parameters:
        # One replay serves all temperatures, so learning must not see one.
        return {
            key: _frozen(values)
            for key, values in parameters.items()
            if key not in choice.parameters
        }

    def checked(state: object, name: str, lanes: int) -> State:
        if not isinstance(state, Mapping):
            raise TomfitError(f"{place(name)}: {name} returned no state.\nReturn a dict of arrays.")
        for key, array in state.items():
            if not isinstance(array, np.ndarray) or array.shape[-1:] != (lanes,):
                raise TomfitError(
                    f'{place(name)}: "{key}" in the state has the shape {np.shape(array)}.\n'
                    f"Make it an array whose last axis is the {lanes} lanes."
                )
        # Copies, since entries may be views of one another or of the arguments.
        return {key: array.copy() for key, array in state.items()} | {_LANES: np.empty((0, lanes))}

    def start(seat: Seat, parameters: Parameters, lanes: int) -> State:
        return checked(call("start", seat, learning(parameters), lanes), "start", lanes)

    def learn(
        state: State, seat: Seat, parameters: Parameters, action: Integers, other: Integers
    ) -> State:
        shapes = {key: array.shape for key, array in state.items()}
        moves = action.astype(np.intp), other.astype(np.intp)
        learned = call("learn", hers(state), seat, learning(parameters), *moves)
        state = checked(learned, "learn", len(action))
        if {key: array.shape for key, array in state.items()} != shapes:
            raise TomfitError(
                f"{place('learn')}: learn changed the state's keys or shapes.\n"
                "Return the same entries as start does."
            )
        return state

    def value(state: State, seat: Seat, parameters: Parameters) -> Floats:
        view = {key: _frozen(array) for key, array in hers(state).items()}
        values = call("value", view, seat, learning(parameters))
        problem = _fault(values, (len(seat.actions), state[_LANES].shape[1]), choice)
        if problem:
            raise TomfitError(f"{place('value')}: value returned {problem}.")
        return values.astype(float, copy=False)

    def describe(state: State, seat: Seat) -> Mapping[str, Floats]:
        if not hasattr(definition, "describe"):
            return {}
        columns = hers(
            checked(call("describe", hers(state), seat), "describe", state[_LANES].shape[1])
        )
        for key, column in columns.items():
            if column.ndim > 1 or key in RESERVED_NAMES:
                raise TomfitError(
                    f'{place("describe")}: "{key}" cannot be a column of the trials.\n'
                    "Give each a new name, and one number for each lane."
                )
        return columns

    return Learner(start, value, learn, describe, is_plain_numpy=True)


def _fault(values: object, shape: tuple[int, int], choice: ChoiceRule) -> str | None:
    if (
        not isinstance(values, np.ndarray)
        or values.shape != shape
        or values.dtype.kind not in "fiub"
    ):
        found = f"the shape {values.shape}" if isinstance(values, np.ndarray) else "no array"
        return f"{found}.\nReturn numbers as actions x lanes, here {shape}"
    if not np.isfinite(values).all():
        return "NaN or infinity.\nKeep values finite everywhere in the priors"
    if choice is DIRECT and (values.min() < 0 or np.abs(values.sum(axis=0) - 1).max() > 1e-9):
        return "numbers that are not probabilities.\nMake each lane sum to 1, with none below 0"
    return None


def _frozen(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
