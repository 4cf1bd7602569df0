"""The package away from its checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from making import ROOT

from follow_tutorial import check_shown


@pytest.mark.slow
def test_the_wheel_runs_the_example_and_prints_what_the_readme_shows(tmp_path):
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("building a wheel needs uv")
    subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        line = [sys.executable, *arguments]
        return subprocess.check_output(line, cwd=tmp_path, env=environment, text=True)

    example = python("-c", "from tomfit.workflow.launching import BUNDLED; print(BUNDLED)")
    assert example.startswith(str(tmp_path / "site"))
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    check_shown(shown, python("-m", "tomfit", "run"))
    assert "simulated_export.csv" in python("-m", "tomfit", "example")
    assert "<img" in (tmp_path / "results" / "report.html").read_text()
