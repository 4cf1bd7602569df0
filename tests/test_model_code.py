"""What counts as a strategy's code, and the cache of its compiled kernels."""

import os
import shutil
import subprocess
import sys

import pytest

from tomfit.errors import TomfitError
from tomfit.fingerprints import PACKAGE
from tomfit.games.catalogue import named_game
from tomfit.pipeline.model_code import check_is_planned_code, strategy_modules
from tomfit.strategies.catalogue import named_strategy
from tomfit.strategies.definition import strategy_from_source

USE_A_KERNEL = """
import numpy as np
from tomfit.strategies.best_reply import expected_payoffs as kernel
assert kernel(np.eye(2), np.eye(2)).tolist() == [[1, 0], [0, 1]]
print("loaded" if kernel.stats.cache_hits else "compiled")
"""


@pytest.mark.parametrize(
    ("name", "its_own", "not_its_own"),
    [
        ("nash", "heuristics priors", "tom bayes_tom"),
        ("tom1", "tom tom_two_actions best_reply vector_math", "bayes_tom heuristics guard"),
        ("bayes_tom1", "bayes_tom bayes_tom_kernel biased_logistic", "heuristics"),
        ("q_learning", "rivals.q_learning guard softmax_kernel", "rivals.fictitious_play"),
    ],
)
def test_a_strategy_depends_on_its_own_modules_and_their_imports(name, its_own, not_its_own):
    modules = strategy_modules(named_strategy(name, named_game("matching_pennies")), [])
    names = {module.removeprefix("tomfit.strategies.") for module in modules}
    assert names >= set(its_own.split())
    assert not names & set(not_its_own.split())


def test_a_users_strategy_depends_on_what_it_imports_from_tomfit():
    source = "from tomfit.strategies.tom import TEMPERATURE\nstart = value = learn = print"
    modules = strategy_modules(strategy_from_source(source, "mine.py"), [source])
    assert "tomfit.strategies.tom_two_actions" in modules


def test_a_job_or_worker_with_other_code_than_the_plans_is_refused():
    with pytest.raises(TomfitError, match="not that with which the run began"):
        check_is_planned_code({"modules": ["tomfit.errors"], "fingerprint": "0" * 20}, "")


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
