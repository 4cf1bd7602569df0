"""One subject's session of the Tiger Task, as the task code of Kumar et al. saves it, twice."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.cells import BadCell
from tomfit.data.formats import limits
from tomfit.data.formats.matlab import load_variables
from tomfit.data.formats.sheet import Request, Sheet, TaskFiles, sheet_of
from tomfit.data.numbers import NumberReader
from tomfit.errors import TomfitError, listed

_ACTIONS = {1: "open_right", 2: "listen", 3: "open_left"}
_SIDES = {1: "right", 3: "left"}
_CONTEXTS = {2: "alone", 4: "competitive", 5: "cooperative"}
_NEEDED = ["sub_id", "setting", "session", "tiger_side", "growl_side", "action_your"]
_NEEDED_IN_PAIRS = ["creek_side", "creek_correct", "action_partner"]
_FLAGS = ["forced_action_listen", "forced_prediction_listen"]
_USED = {*_NEEDED, *_NEEDED_IN_PAIRS, *_FLAGS, "action", "prediction"}


def _from_matlab(path: Path, request: Request) -> Sheet:
    stored = _load(path, request.name)
    unfilled = Sheet(request.name, [], {}, np.arange(len(stored)) + 1, "row")
    return _as_steps(stored, unfilled, request)


def _is_session(header: list[str]) -> bool:
    return set(_NEEDED[:-1]) <= set(header) and not {"action", "action_your"}.isdisjoint(header)


def _from_text(sheet: Sheet, request: Request) -> Sheet:
    stored = {}
    for position, cells in sheet.columns.items():
        if (heading := sheet.header[position]) in _USED:
            read, numbers = NumberReader(cells.categories), {}
            for code in pd.unique(cells.codes):
                try:
                    numbers[code] = read(cells.categories[code])
                except BadCell as problem:
                    place = sheet.locator(int(np.argmax(cells.codes == code)))
                    raise TomfitError(f'{place}, column "{heading}": {problem}') from None
            stored[heading] = pd.Series(cells.codes).map(numbers)
    return _as_steps(pd.DataFrame(stored), sheet, request)


AUTHORS_FILES = TaskFiles(_from_matlab, _is_session, _from_text)


def _as_steps(stored: pd.DataFrame, source: Sheet, request: Request) -> Sheet:
    """Return the session as a tidy table would be, under tomfit's names."""
    is_alone = "setting" in stored and (stored["setting"] == 2).all()
    if "action_your" not in stored:
        stored = stored.rename(columns={"action": "action_your"})
    needed = _NEEDED if is_alone else _NEEDED + _NEEDED_IN_PAIRS
    if absent := [name for name in needed if name not in stored]:
        raise TomfitError(
            f"{request.name}: the session lacks {listed(absent)}.\n"
            "Give files as the Tiger Task's code saves them, or export a tidy table."
        )
    # MATLAB programs set aside more rows than a session may fill.
    stored = stored[stored[["tiger_side", "growl_side", "action_your"]].fillna(0).any(axis=1)]
    stored = stored.reindex(columns=stored.columns.union(_NEEDED_IN_PAIRS))
    steps = pd.DataFrame(_tidy(stored, source.locator))
    sheet = sheet_of(steps, request, source.lines[stored.index], source.unit)
    return replace(sheet, notes=source.notes)


def _load(path: Path, name: str) -> pd.DataFrame:
    variables = load_variables(path, name, simplify_cells=True, variable_names=["out"])
    try:
        data, names = np.atleast_2d(variables["out"]["data"]), variables["out"]["definition"]
        names = names.replace(",", " ").split() if isinstance(names, str) else np.ravel(names)
        stored = pd.DataFrame(data.astype(float), columns=[str(name).strip() for name in names])
    except (KeyError, IndexError, TypeError, ValueError):
        raise TomfitError(
            f"{name}: it has no table of numbers out.data whose columns out.definition names.\n"
            "Only the Tiger Task's files are read from MATLAB. Export other trials as CSV."
        ) from None
    limits.check_rows(len(stored), name)
    return stored.loc[:, ~stored.columns.duplicated()]


def _tidy(stored: pd.DataFrame, locate: Callable[[int], str]) -> dict[str, pd.Series]:
    def words(column: str, meanings: dict[int, str], zero: str | None = None) -> pd.Series:
        codes = stored.get(column, pd.Series(np.nan, stored.index))
        for row in codes.index[codes.notna() & ~codes.isin([0, *meanings])][:1]:
            raise TomfitError(
                f'{locate(row)}, column "{column}": {codes[row]:g} is none of the codes '
                f"{listed(f'{code} ({word})' for code, word in meanings.items())}.\nMend the cell."
            )
        return codes.map({0: zero} | meanings)

    def is_set(column: str) -> pd.Series:
        return stored.get(column, pd.Series(0, stored.index)) == 1

    action, partner = words("action_your", _ACTIONS), words("action_partner", _ACTIONS)
    has_partner = stored["setting"] != 2
    # The file keeps the door that would have creaked, where the screen showed silence.
    unheard = partner.isin(["open_left", "open_right"]) & (stored["creek_correct"] == 0)
    creak = words("creek_side", _SIDES | {2: "silence"}, "silence").mask(unheard, "silence")
    prediction = words("prediction", _ACTIONS).mask(is_set("forced_prediction_listen"))
    return {
        "subject": stored["sub_id"],
        "context": words("setting", _CONTEXTS),
        "block": stored["session"],
        # Every row is a step, whatever the file's own counters count.
        "round": stored.groupby(["sub_id", "setting", "session"], dropna=False).cumcount() + 1,
        "action": action,
        "growl": words("growl_side", _SIDES | {2: ""}).mask(
            action.isin(["open_left", "open_right"])
        ),
        "creak": creak.where(has_partner),
        "tiger": words("tiger_side", _SIDES),
        "partner_action": partner.where(has_partner),
        "prediction": prediction.where(has_partner),
        "timed_out": is_set("forced_action_listen"),
    }
