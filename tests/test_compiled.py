"""The cache of compiled kernels."""

import os
import shutil
import subprocess
import sys

import pytest

from tomfit.fingerprints import PACKAGE

pytestmark = pytest.mark.slow

USE_A_KERNEL = """
import numpy as np
from tomfit.strategies.best_reply import expected_payoffs as kernel
assert kernel(np.eye(2), np.eye(2)).tolist() == [[1, 0], [0, 1]]
print("loaded" if kernel.stats.cache_hits else "compiled")
"""


def test_a_cached_kernel_serves_only_its_own_processor_and_source_and_is_never_needed(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "src" / "tomfit")
    cache = tmp_path / "cache"

    def use(**variables):
        usual = {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": str(cache)}
        line = [sys.executable, "-B", "-c", USE_A_KERNEL]
        return subprocess.check_output(line, env=os.environ | usual | variables, text=True).strip()

    installed = set(package.rglob("*"))
    assert [use(), use(), use(NUMBA_CPU_NAME="generic")] == ["compiled", "loaded", "compiled"]
    with (package / "arrays.py").open("a") as imported:
        imported.write("# Edited.\n")
    assert use() == "compiled"
    for path in cache.glob("*/*"):
        path.write_bytes(path.read_bytes()[:-100])
    assert use() == "compiled"
    # Nothing can be written beneath a file, even by root.
    assert use(NUMBA_CACHE_DIR=str(package / "arrays.py")) == "compiled"
    assert set(package.rglob("*")) == installed


def test_processes_that_compile_other_signatures_at_once_each_get_their_own_code(tmp_path):
    def use_all_at_once():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        runs = [
            subprocess.Popen(
                [sys.executable, "-c", USE_A_KERNEL.replace("eye(2)", f"eye(2, dtype='{kind}')")],
                env=environment,
                stdout=subprocess.PIPE,
                text=True,
            )
            for kind in ("f8", "f4", "i8")
        ]
        return {run.communicate()[0].strip() for run in runs}

    assert [use_all_at_once(), use_all_at_once()] == [{"compiled"}, {"loaded"}]
