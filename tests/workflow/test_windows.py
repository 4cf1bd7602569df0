"""What Windows needs, as far as Linux can show it. scripts/windows_under_wine.py does the rest."""

import os
from pathlib import PureWindowsPath

import pytest
from studies import in_process, write_study

from tomfit.errors import TomfitError
from tomfit.workflow.folder.limits import check_has_drive


def test_a_share_without_a_drive_letter_is_refused():
    check_has_drive(PureWindowsPath("H:/study/results"))
    with pytest.raises(TomfitError, match="Map the share to a letter"):
        check_has_drive(PureWindowsPath("//server/home/study/results"))


def test_a_folder_with_no_room_for_longer_paths_is_refused_before_any_job(tmp_path):
    out, limit = tmp_path, os.pathconf(tmp_path, "PC_PATH_MAX")
    while len(str(out)) < limit - 100:
        out /= "a long way down"
    printed = in_process("run", write_study(tmp_path), "--out", out, succeeds=False)
    assert "Choose a folder with a shorter path" in printed
    assert not (out / "work" / "logs").exists()


def test_a_pattern_passes_over_the_file_that_excel_keeps_beside_an_open_one(tmp_path):
    config = write_study(tmp_path, data={"path": "*.csv"})
    alone = in_process("check", config)
    (tmp_path / "~$trials.csv").write_bytes(b"\x03Zoe" + b" " * 161)
    assert in_process("check", config) == alone


def test_backslashes_in_double_quotes_get_their_own_remedy(tmp_path):
    (config := tmp_path / "config.yaml").write_text(r'data: {path: "C:\Users\zoe\trials.csv"}')
    assert "Write paths with /" in in_process("check", config, succeeds=False)
