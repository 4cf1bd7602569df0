"""Cope with a terminal or a locale that lacks the letters of a name."""

import os
import sys
from io import TextIOWrapper


def escape_what_cannot_be_shown() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def restart_if_paths_are_ascii() -> None:
    """In the C locale Python cannot open a file whose name has an accent, unless it starts anew.

    The terminal keeps its encoding.
    """
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        environment = {"PYTHONIOENCODING": "ascii", **os.environ, "PYTHONUTF8": "1"}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)
