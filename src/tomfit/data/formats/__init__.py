"""Read a file of any supported format as columns of text."""

from pathlib import Path

from tomfit.data.formats import limits
from tomfit.data.formats.delimited import read_delimited
from tomfit.data.formats.json_lines import read_json_lines
from tomfit.data.formats.parquet import read_parquet
from tomfit.data.formats.sheet import Request, Sheet
from tomfit.data.formats.zipped import read_zipped
from tomfit.errors import TomfitError


def read_sheet(path: Path, request: Request) -> Sheet:
    """The content decides the format: exports are often misnamed."""
    limits.check_bytes(path.stat().st_size, request.name)
    with path.open("rb") as file:
        start = file.read(1024)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_zipped(path, request)
    if start.startswith(b"PAR1"):
        return read_parquet(path, request)
    if start.startswith(b"MATLAB ") and b"MAT-file" in start[:30]:
        if request.read_matlab is None:
            raise TomfitError(
                f"{request.name}: this game's trials cannot be read from a MATLAB file.\n"
                "Export them as CSV, or correct `game` in the config."
            )
        return request.read_matlab(path, request)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise TomfitError(f"{request.name}: an old or locked Excel file.\nSave it as .xlsx or CSV.")
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return read_json_lines(lambda: path.open("rb"), request)
    return read_delimited(lambda: path.open("rb"), request)
