"""What the commands print."""

import os
import sys
from io import BytesIO, TextIOWrapper

import pytest
from making import ROOT
from studies import CLEAN, command, in_process, write_study

from tomfit.cli import main
from tomfit.cli.terminal import progress

CASE = ROOT / "tests" / "cases" / "latin1_terminal"


class Terminal(TextIOWrapper):
    def isatty(self):
        return True

    @property
    def shown(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


@pytest.fixture(params=["latin-1", "ascii", "cp1252"])
def narrow(request, monkeypatch):
    """Give a function that sends stdout and stderr to a terminal with few letters."""

    def attach():
        terminal = Terminal(BytesIO(), request.param)
        monkeypatch.setattr(sys, "stdout", terminal)
        monkeypatch.setattr(sys, "stderr", terminal)
        monkeypatch.setenv("COLUMNS", "200")
        return terminal

    return attach


def test_names_that_the_terminal_lacks_are_escaped_and_the_table_lines_up(narrow, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    terminal = narrow()
    assert main(["check", str(CASE / "text.yaml")]) == 0
    assert r"=\u9ad8/\u4f4e" in terminal.shown
    overview = terminal.shown.split("The first rounds")[0]
    assert len({len(line) for line in overview.splitlines() if line.startswith("|")}) == 1


def test_errors_warnings_and_progress_reach_any_terminal(narrow, tmp_path):
    (tmp_path / "s.csv").write_text("subject,李,雷\na,-1.5,-1.5\nb,-9.5,-9.5\n", encoding="utf-8")
    terminal = narrow()
    assert main(["bms", str(tmp_path / "s.csv"), "--method", "variational"]) == 0
    assert main(["check", "高.yaml"]) == 1
    with progress(as_bar=True) as (on_progress, on_queue):
        on_progress(1, 2)
        on_queue("Slurm: 1 queued ([Priority]), 0 running")
    assert "1 queued ([Priority])" in terminal.shown
    assert r'"\u674e" and "\u96f7" have the same evidence' in terminal.shown
    assert r"\u9ad8.yaml" in terminal.shown


def test_the_c_locale_opens_a_file_with_an_accent_and_escapes_its_name(tmp_path):
    config = write_study(tmp_path, CLEAN.replace("\na,", "\nZoë,"), {"path": "données.csv"})
    (tmp_path / "trials.csv").rename(tmp_path / "données.csv")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = command("check", config, env=os.environ | ascii_only).stdout
    assert r"donn\xe9es.csv" in printed
    assert r"Zo\xeb" in printed


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_no_unicode_is_refused(tmp_path):
    config = write_study(tmp_path, data={"path": "*.csv"}, recovery=False)
    (tmp_path / "trials.csv").rename(tmp_path / os.fsdecode(b"donn\xe9es.csv"))
    said = in_process("run", config, "--out", tmp_path / "out", succeeds=False)
    assert "a name in plain ASCII" in said
