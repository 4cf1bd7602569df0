"""What the commands print."""

import os

from studies import CLEAN, command, write_study


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    config = write_study(tmp_path, CLEAN.replace("\na,", "\nZoë,"))
    printed = command("check", config, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
    assert r"Zo\xeb" in printed
