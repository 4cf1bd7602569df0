"""The package away from its checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from making import ROOT


def test_the_wheel_carries_the_workflow_and_the_example(tmp_path):
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("building a wheel needs uv")
    subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        line = [sys.executable, *arguments]
        return subprocess.check_output(line, cwd=tmp_path, env=environment, text=True)

    example = python("-c", "from tomfit.workflow.launching import BUNDLED; print(BUNDLED)")
    assert example.startswith(str(tmp_path / "site"))
    assert "Report: results/report.html" in python("-m", "tomfit", "run")
    assert "<img" in (tmp_path / "results" / "report.html").read_text()
