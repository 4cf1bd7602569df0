"""A stored result's key changes with any code that made it."""

import shutil
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import pytest
from making import NINE, PENNIES, ROOT, TWO_BY_THREE, random_trials
from studies import run_of, write_study

import tomfit
from tomfit import fingerprints
from tomfit.analyses.recovery.preparing import SIMULATION_CODE
from tomfit.config.file import load_config
from tomfit.config.model import Config
from tomfit.files import read_record, write_record
from tomfit.fingerprints import PACKAGE, imports_in, source_files, source_fingerprint
from tomfit.store.model_code import model_code
from tomfit.store.run import RUN, Run
from tomfit.tiger.hierarchy.stage import SAMPLING_CODE
from tomfit.workflow import job

RIVALS = ["win_stay_lose_shift", "q_learning", "fictitious_play", "rule"]
QUICK = {"tolerance": 1.0, "recovery": {"players": 1, "studies": 0}}
# Code that carries settings, files and words, and computes none of a fit's numbers.
PLUMBING = (
    "analyses/analysis.py",
    "citations.py",
    "errors.py",
    "files.py",
    "fingerprints.py",
    "report/wording.py",
    "store/keys.py",
    "store/layout.py",
    "store/model_code.py",
    "store/run.py",
    "store/shards.py",
    "store/workloads.py",
    "tiger/citations.py",
    "tiger/wording.py",
    "workflow/",
)


def study_in(game, folder):
    if game == "tiger":
        steps = tomfit.tiger.simulate("social", rounds=8, pairs=2, context="cooperative")
        sampling = {"fits": {"beliefs": "social"}, "chains": 2, "draws": 50, "warmup": 50}
        return write_study(folder, steps, game=game, hierarchy=sampling, **QUICK)
    strategies = [*NINE, *RIVALS, *(["bayes_tom1"] if game == PENNIES else [])]
    trials = random_trials(game, 0, subjects=1, longest=8)
    asked = {"adequacy": True, "switching": {"cells": 9}}
    return write_study(folder, trials, game=game, strategies=strategies, **asked, **QUICK)


@contextmanager
def files_executed():
    """Collect the files of tomfit whose functions are called, other than by an import."""
    files, importing = set(), []

    def note(frame, event, _):
        if frame.f_code.co_name == "<module>" and event == "call":
            importing.append(frame)
        elif importing and frame is importing[-1] and event == "return":
            importing.pop()
        elif not importing:
            files.add(frame.f_code.co_filename)

    executed = set()
    sys.setprofile(note)
    try:
        yield executed
    finally:
        sys.setprofile(None)
    executed.update(Path(file) for file in files if Path(file).is_relative_to(PACKAGE))


def run_job(name, inputs, outputs, **wildcards):
    """Run a job in this process, and return the files that it executed, but for plumbing."""
    # Checking the config runs every analysis's checks. Building what it names is the job's own.
    config = Config.from_run(Run.of(read_record(RUN)))
    for built in ("built_game", "built_strategies"):
        vars(config).pop(built)
    with patch.object(Config, "from_run", lambda run: config), files_executed() as executed:
        job.run_job([name], inputs, outputs, wildcards, threads=1)
    return without_plumbing(executed)


def without_plumbing(files):
    return {file for file in files if not file.relative_to(PACKAGE).as_posix().startswith(PLUMBING)}


def start(config, monkeypatch):
    monkeypatch.chdir(config.parent)
    run = run_of(config)
    write_record(RUN, run.model_dump(mode="json"))
    return run, [f"work/store/{shard}/trials.parquet" for shard in run.shards]


def keys_of(run):
    keys = {
        rule: {fit.key for load in loads.values() for each in load.cohorts for fit in each.fits}
        for rule, loads in run.workloads.items()
    }
    return keys | {"sample": set(run.cases.get("sample", []))}


@contextmanager
def edited(file, monkeypatch):
    """Make the hashes see another text in this file."""
    sha256, source = fingerprints.file_sha256, fingerprints._source
    module = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
    fingerprints.package_fingerprint()
    with monkeypatch.context() as changed:
        changed.setattr(fingerprints, "file_sha256", lambda path: path == file or sha256(path))
        changed.setattr(fingerprints, "_source", lambda name: source(name) + "#" * (name == module))
        source_fingerprint.cache_clear()
        yield
    source_fingerprint.cache_clear()


@pytest.mark.slow
@pytest.mark.parametrize("game", [PENNIES, TWO_BY_THREE, "tiger"], ids=["2x2", "2x3", "tiger"])
def test_an_edit_to_any_code_that_a_fit_executes_changes_its_key(game, tmp_path, monkeypatch):
    config = study_in(game, tmp_path)
    run, shards = start(config, monkeypatch)
    run_job("check_trials", [], shards)
    (fit,), (recover,), (describe,) = (
        run.workloads["fit"],
        run.workloads["recover"],
        run.cases["describe"],
    )
    fits = [f"work/fit/{fit}_0-1/{name}.parquet" for name in ("evidence", "parameters")]
    recorded, players = (
        [f"work/describe/{describe}/recorded.json"],
        f"0-{run.workloads['recover'][recover].size}",
    )
    executed = {"fit": run_job("fit", shards, fits, key=fit, part="0-1")}
    executed["recover"] = run_job("describe", shards + fits, recorded) | run_job(
        "recover",
        recorded,
        [f"work/recover/{recover}_{players}/pieces.json"],
        key=recover,
        part=players,
    )
    for key in run.workloads.get("switch", []):
        followed = [f"work/switch/{key}_0-1/switching.parquet"]
        executed["switch"] = run_job("switch", shards, followed, key=key, part="0-1")
    for key in run.cases.get("sample", []):
        executed["sample"] = run_job("sample", shards, [f"work/sample/{key}/draws.nc"], key=key)
    assert {PACKAGE / "study" / "models.py", PACKAGE / "play" / "replay.py"} <= executed["fit"]

    if game != "tiger":
        # It only passes the choice of a game on, and the game that results is in the key.
        executed = {rule: files - {PACKAGE / "tiger/models.py"} for rule, files in executed.items()}

    before = keys_of(run)
    for file in set().union(*executed.values()):
        with edited(file, monkeypatch):
            after = keys_of(run_of(config))
        for rule in (rule for rule in executed if file in executed[rule]):
            assert not before[rule] & after[rule], f"{rule} does not follow {file}"


@pytest.mark.parametrize(
    ("game", "further"),
    [(PENNIES, []), (PENNIES, [SIMULATION_CODE]), ("tiger", []), ("tiger", SAMPLING_CODE)],
)
def test_declared_code_imports_only_declared_code(game, further, tmp_path):
    """Compiled kernels and constants leave no trace when they are used, but must be imported."""
    built = load_config(write_study(tmp_path, game=game)).built_game
    declared = set(source_files([*model_code(built), *further]))
    imported = {
        Path(find_spec(module).origin)
        for file in declared
        for module in imports_in(file.read_text())
    }
    assert without_plumbing(imported) - declared == set()


def test_declared_code_that_is_absent_is_an_error():
    with pytest.raises(tomfit.TomfitError, match=r"strategies_moved is declared as code"):
        source_fingerprint("strategies_moved")


def test_the_report_refits_nothing_and_a_users_import_only_her_strategy(tmp_path, monkeypatch):
    source = Path(shutil.copy(ROOT / "config" / "examples" / "regret_matching.py", tmp_path))
    source.write_text("import tomfit.report.phrases\n" + source.read_text())
    config = write_study(tmp_path, strategies=["tom1", source.name], recovery=False)

    def fits():
        (workload,) = run_of(config).workloads["fit"].values()
        return set(workload.cohorts[0].fits)

    before = fits()
    for name, changed in [("page.py", []), ("phrases.py", ["regret_matching"])]:
        with edited(PACKAGE / "report" / name, monkeypatch):
            assert [fit.strategy for fit in fits() - before] == changed


def test_the_order_of_fixed_parameters_is_in_the_key_since_it_is_in_their_label(tmp_path):
    def assessed(parameters):
        recovery = {"generators": [{"strategy": "tom0", "parameters": parameters}]}
        return run_of(write_study(tmp_path, recovery=recovery)).cases["assess"].keys()

    speed, noise = {"learning_speed": 0.5}, {"temperature": 0.2}
    assert assessed(speed | noise) == assessed(speed | noise)
    assert assessed(speed | noise) != assessed(noise | speed)


def test_listing_a_challenger_changes_the_tables_keys_and_no_fit(tmp_path):
    before, after = (
        run_of(write_study(tmp_path, strategies=strategies, adequacy=True))
        for strategies in (["nash"], ["nash", "rule"])
    )
    assert keys_of(before)["fit"] == keys_of(after)["fit"]
    assert [name for name, key in before.keys.items() if after.keys[name] == key] == ["power"]


def test_a_job_refuses_to_store_the_work_of_other_code(tmp_path, monkeypatch):
    _, shards = start(write_study(tmp_path), monkeypatch)
    monkeypatch.setattr(job, "package_fingerprint", lambda: "edited")
    with pytest.raises(tomfit.TomfitError, match="code changed after the run began"):
        run_job("check_trials", [], shards)
