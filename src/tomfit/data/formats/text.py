"""Turn bytes into text."""

import io

from tomfit.errors import TomfitError

_ENCODINGS = [
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
]


def decoded(content: bytes, name: str) -> str:
    """Return the text, with every kind of line end as a line feed."""
    # Every job imports the readers, and few of them read text.
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    # Escaping keeps names from other code pages distinct.
    text = io.TextIOWrapper(io.BytesIO(content), found["encoding"] or "utf-8", "backslashreplace")
    # Files that were joined end to end keep their byte-order marks.
    result = text.read().replace("\ufeff", "")
    if "\0" in result:
        raise TomfitError(
            f"{name}: this is not a text table.\nSave it as CSV in UTF-8, .xlsx or Parquet."
        )
    return result
