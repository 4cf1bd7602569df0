"""A user's strategy that never returns is named, and so is its line after Ctrl-C."""

import _thread
import sys
from io import StringIO

import pytest
from making import ROOT

from tomfit.cli import main
from tomfit.strategies import waiting

CASE = ROOT / "tests" / "cases" / "looping_strategy"


class ImpatientUser(StringIO):
    """A terminal whose user presses Ctrl-C on reading these words."""

    def __init__(self, words):
        super().__init__()
        self.words = words

    def flush(self):
        if self.words and self.words in self.getvalue():
            self.words = None
            _thread.interrupt_main()


@pytest.fixture
def interrupted(monkeypatch):
    def run(words, *arguments):
        monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0.3)
        monkeypatch.setattr(sys, "stderr", terminal := ImpatientUser(words))
        assert main(list(map(str, arguments))) == 130
        return terminal.getvalue()

    return run


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_strategy_that_loops_in_its_contract_test_is_named(interrupted, command):
    words = 'Still waiting for the strategy "loops" in its contract test.'
    assert "The strategy was at loops.py" in interrupted(words, command, CASE / "loops.yaml")


def test_a_file_that_hangs_on_import_is_named_with_its_line(interrupted, tmp_path):
    (tmp_path / "hangs.py").write_text("import time\nwhile True: time.sleep(0.01)\n")
    (tmp_path / "c.yaml").write_text(
        "strategies: [nash, hangs.py]\nplan: {question: leader, population: {nash: 1}}\n"
    )
    said = interrupted("the strategy hangs.py to load", "plan", tmp_path / "c.yaml")
    assert said.endswith("hangs.py to load.\nThe strategy was at hangs.py, line 2.\n")
