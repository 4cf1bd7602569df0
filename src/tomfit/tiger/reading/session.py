"""One subject's session of the Tiger Task, as the task code of Kumar et al. saves it in MATLAB."""

from pathlib import Path

import numpy as np
import pandas as pd

from tomfit.data.formats import limits
from tomfit.data.formats.matlab import load_variables
from tomfit.data.formats.sheet import Request, Sheet, as_text, categorical
from tomfit.errors import TomfitError, listed

_ACTIONS = {1: "open_right", 2: "listen", 3: "open_left"}
_SIDES = {1: "right", 3: "left"}
_CONTEXTS = {2: "alone", 4: "competitive", 5: "cooperative"}
_NEEDED = ["sub_id", "setting", "session", "tiger_side", "growl_side", "action_your"]
_NEEDED_IN_PAIRS = ["creek_side", "creek_correct", "action_partner"]


def read_tiger_session(path: Path, request: Request) -> Sheet:
    """Return it as a tidy table would be, under tomfit's names."""
    stored = _load(path, request.name)
    is_alone = "setting" in stored and (stored["setting"] == 2).all()
    if "action_your" not in stored:
        stored = stored.rename(columns={"action": "action_your"})
    needed = _NEEDED + _NEEDED_IN_PAIRS * (not is_alone)
    if absent := [name for name in needed if name not in stored]:
        raise TomfitError(
            f"{request.name}: out.definition lacks {listed(absent)}.\n"
            "Give files as the Tiger Task's code saves them, or export a tidy table."
        )
    # MATLAB programs set aside more rows than a session may fill.
    stored = stored[stored[["tiger_side", "growl_side", "action_your"]].fillna(0).any(axis=1)]
    columns = _tidy(stored.reindex(columns=stored.columns.union(_NEEDED_IN_PAIRS)), request.name)
    header = list(columns)
    chosen = {
        index: categorical([as_text(cell) for cell in columns[header[index]]])
        for index in request.choose(header, request.name)
    }
    return Sheet(request.name, header, chosen, stored.index.to_numpy() + 1, "row")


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


def _tidy(stored: pd.DataFrame, name: str) -> dict[str, pd.Series]:
    def words(column: str, meanings: dict[int, str], zero: str | None = None) -> pd.Series:
        codes = stored.get(column, pd.Series(np.nan, stored.index))
        for row in codes.index[codes.notna() & ~codes.isin([0, *meanings])][:1]:
            raise TomfitError(
                f'{name}, row {row + 1}, column "{column}": {codes[row]:g} is none of the codes '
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
        "round": pd.Series(range(1, len(stored) + 1)),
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
