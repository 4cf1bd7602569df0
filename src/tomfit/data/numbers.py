"""Numbers as spreadsheets write them."""

import re
from collections.abc import Iterable

from tomfit.data.cells import EMPTY, BadCell
from tomfit.games.labels import as_seen

_COMMA_DECIMAL = re.compile(r"[-+]?(\d{1,3}(\.\d{3})+|\d*),\d+([eE][-+]?\d+)?")
_POINT_DECIMAL = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)\.\d+([eE][-+]?\d+)?")
_COMMA_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINT_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?")
_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_TIDY = str.maketrans("\u2212", "-", " '$€£")


class NumberReader:
    """Reads the numbers of one table, whose cells together decide what a comma means."""

    def __init__(self, texts: Iterable[str]) -> None:
        tidy = [as_seen(text).translate(_TIDY) for text in texts]
        commas = [text for text in tidy if _COMMA_DECIMAL.fullmatch(text)]
        has_points = any(map(_POINT_DECIMAL.fullmatch, tidy))
        proves_comma = not all(map(_COMMA_GROUPED.fullmatch, commas))
        self._has_decimal_comma = proves_comma or (bool(commas) and not has_points)
        # Every comma has three digits after it, as if it marked thousands.
        self.is_in_doubt = self._has_decimal_comma and not proves_comma
        marked = [text for text in tidy if "." in text or "," in text]
        bare = [abs(int(text)) for text in tidy if re.fullmatch(r"[-+]?\d{1,3}", text)]
        # 998 beside 1.204 suggests that the mark groups thousands.
        self._marks_may_group = (
            bool(marked)
            and all(map(_ONE_GROUP.fullmatch, marked))
            and max(bare, default=0)
            > 10 * max(abs(float(text.replace(",", "."))) for text in marked)
        )

    def __call__(self, text: str) -> float:
        tidy = as_seen(text).translate(_TIDY)
        if tidy.casefold() in EMPTY:
            return float("nan")
        if self._marks_may_group and _ONE_GROUP.fullmatch(tidy):
            raise BadCell(
                f'the mark in "{text}" may be decimal, or may group thousands.\n'
                "Save the numbers without thousands separators."
            )
        if self._has_decimal_comma:
            if "." in tidy and not _POINT_GROUPED.fullmatch(tidy):
                raise BadCell(
                    f'"{text}" has a decimal point where other cells have a comma.\n'
                    "Write all numbers in one way."
                )
            tidy = tidy.replace(".", "").replace(",", ".")
        elif _COMMA_GROUPED.fullmatch(tidy):
            tidy = tidy.replace(",", "")
        try:
            # Python would read 1_2 as 12.
            return float(tidy.replace("_", "?"))
        except ValueError:
            raise BadCell(f'"{text}" is not a number.\nWrite it without units or notes.') from None
