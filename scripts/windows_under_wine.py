"""Install tomfit for Windows under Wine, run the bundled example, and compare it with Linux.

uv run python scripts/windows_under_wine.py

The example runs twice: undisturbed, and again after a kill. Then the other commands are tried.
It needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64. All that it installs
goes into a temporary folder.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from tomfit import simulate

ROOT = Path(__file__).absolute().parents[1]
PYTHON = "3.12"
LINKER = "x86_64-w64-mingw32-ld"
TOLERANCE = 1e-9
# Spaces, accents and what cmd.exe takes for syntax, in the paths of Python and of the results.
HOME = "Zoë's lab (100%) & co^"
# Wine's Python does not start unless its three streams are pipes.
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
NOTEBOOK = """
import sys, tomfit
trials = tomfit.simulate("tom1", opponent="tom0", rounds=60, players=10)
tomfit.bms(tomfit.fit(trials, strategies=["nash", "tom0", "tom1"])).table.to_parquet(sys.argv[1])
"""


def start(*line: object, cwd: Path = ROOT) -> subprocess.Popen[str]:
    return subprocess.Popen([*map(str, line)], cwd=cwd, text=True, errors="replace", **PIPES)


def call(*line: object, cwd: Path = ROOT, status: int = 0) -> str:
    process = start(*line, cwd=cwd)
    printed, _ = process.communicate()
    if process.returncode != status or "Traceback" in printed:
        sys.exit(f"{printed}\n{line} ended with status {process.returncode}.")
    return printed


def set_up_wine(scratch: Path, drive: Path) -> Path:
    """Return Windows' own build of Python."""
    call("winecfg", "-v", "win10")
    # Wheels built with Rust need this library, which Wine 8 lacks.
    (scratch / "random.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = drive / "windows" / "system32" / "bcryptprimitives.dll"
    call(LINKER, "--shared", "--entry=0", "-o", library, scratch / "random.def")

    python = drive / "python"
    call(
        *("micromamba", "create", "--yes", "--platform", "win-64", "--prefix", python),
        *("--override-channels", "--channel", "conda-forge", f"python={PYTHON}"),
    )
    # Wine would take the first for Lib, and cannot answer the second's questions.
    shutil.rmtree(python / "lib")
    (python / "DLLs" / "_wmi.pyd").unlink()
    return python / "python.exe"


def install(python: Path, environment: Path, scratch: Path) -> None:
    call("wine", python, "-m", "venv", environment.name, cwd=environment.parent)
    lock = scratch / "pylock.toml"
    call("uv", "export", "--locked", "--no-dev", "--no-emit-project", "--output-file", lock)
    call(
        *("uv", "pip", "install", "--requirements", lock),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON),
        *("--target", environment / "Lib" / "site-packages"),
    )
    # Windows' pip installs tomfit itself, since only it makes tomfit.exe.
    call("uv", "build", "--wheel", "--out-dir", scratch)
    (wheel,) = scratch.glob("tomfit-*.whl")
    pip = "wine", environment / "Scripts" / "python.exe", "-m", "pip"
    call(*pip, "install", "--no-index", "--no-deps", wheel.name, cwd=scratch)


def wait_until(is_so: Callable[[], bool], seconds: float, failure: str) -> None:
    deadline = time.monotonic() + seconds
    while not is_so():
        if time.monotonic() > deadline:
            sys.exit(failure)
        time.sleep(0.1)


def program(name: str, home: Path) -> list[object]:
    return ["wine", home / "venv" / "Scripts" / f"{name}.exe"]


def run_line(out: Path) -> list[object]:
    return [*program("tomfit", out.parent), "run", "--out", out.name, "--cores", 2]


def windows_pythons() -> list[psutil.Process]:
    """Return those of this script's Wine. Wine's own tasklist prints nothing."""
    return [
        process
        for process in psutil.process_iter(["name", "environ"])
        if process.info["name"] == "python.exe"
        and (process.info["environ"] or {}).get("WINEPREFIX") == os.environ["WINEPREFIX"]
    ]


def stop_while_fitting(out: Path, stop: Callable[[subprocess.Popen[str]], None]) -> str:
    """Return what the run printed."""

    def count_fits() -> int:
        return len([*out.glob("work/store/*/evidence.parquet")])

    earlier = count_fits()
    with start(*run_line(out), cwd=out.parent) as run:
        wait_until(lambda: count_fits() > earlier, 600, "No fit came.")
        if not windows_pythons():
            sys.exit("The run's processes cannot be seen.")
        stop(run)
        wait_until(lambda: not windows_pythons(), 10, "Jobs outlived the command.")
        printed, _ = run.communicate()
    if (out / "report.html").exists():
        sys.exit("The run ended before it was stopped.")
    return printed


def press_ctrl_c(run: subprocess.Popen[str]) -> None:
    """A console tells each of its processes."""
    for process in windows_pythons():
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGINT)


def run_with_a_result_open(python: Path, out: Path) -> None:
    """Like Excel, Windows' Python lets nobody replace a file that it has open."""
    (out / "report.html").unlink()
    hold = "file = open('tables/evidence.csv'); print(flush=True); input()"
    with start("wine", python, "-c", hold, cwd=out) as holder:
        holder.stdout.readline()
        printed = call(*run_line(out), cwd=out.parent, status=1)
        holder.communicate("\n")
    if "tables/evidence.csv" not in printed or (out / "report.html").exists():
        sys.exit(f"{printed}\nThe open result did not stop the run before it placed anything.")
    call(*run_line(out), cwd=out.parent)


def try_other_commands(home: Path, linux: Path) -> None:
    tomfit, on_linux = program("tomfit", home), [sys.executable, "-m", "tomfit"]
    (home / "my data").mkdir()
    shutil.copy(ROOT / "config" / "simulated_trials.csv", home / "my data" / "Zoë.csv")
    call(*tomfit, "init", r"my data\Zoë.csv", "--out", "study.yaml", cwd=home)
    # Windows draws its tables with other lines, so only the sentences are compared.
    checked, expected = (call(*t, "check", "study.yaml", cwd=home) for t in (tomfit, on_linux))
    if checked.splitlines()[1:4] != expected.splitlines()[1:4]:
        sys.exit(f"{checked}\nLinux reads the drafted config as:\n{expected}")
    refusal = call(*tomfit, "run", "study.yaml", "--profile", "slurm", cwd=home, status=1)
    if "from Windows" not in refusal:
        sys.exit(f"{refusal}\nSlurm was not refused in the right words.")

    shutil.copy(linux / "evidence.parquet", home)
    answers = (call(*t, "bms", "evidence.parquet", "--json", cwd=home) for t in (tomfit, on_linux))
    np.testing.assert_allclose(*map(numbers_in, answers), rtol=0, atol=TOLERANCE)

    (home / "notebook.py").write_text(NOTEBOOK)
    call(*program("python", home), "notebook.py", "windows.parquet", cwd=home)
    call(sys.executable, "notebook.py", "linux.parquet", cwd=home)
    tables = (pd.read_parquet(home / f"{system}.parquet") for system in ("windows", "linux"))
    pd.testing.assert_frame_equal(*tables, rtol=0, atol=TOLERANCE)


def try_switching(home: Path) -> None:
    study = {"data": {"path": "switchers.csv"}, "recovery": False, "adequacy": False}
    (home / "switching.yaml").write_text(json.dumps(study | {"switching": {"challengers": True}}))
    trials = simulate(["biased", "tom1"], "nash", 40, 6, blocks=2, switch_at=41)
    trials.to_csv(home / "switchers.csv", index=False)
    systems = {"on Windows": program("tomfit", home), "on Linux": [sys.executable, "-m", "tomfit"]}
    for out, line in systems.items():
        call(*line, "run", "switching.yaml", "--out", out, cwd=home)
    for name in ("switching", "switching_rounds"):
        tables = (pd.read_parquet(home / out / f"{name}.parquet") for out in systems)
        pd.testing.assert_frame_equal(*tables, rtol=0, atol=TOLERANCE)


def numbers_in(answer: str) -> list[float]:
    numbers = []
    json.loads(answer, parse_float=lambda text: numbers.append(float(text)))
    return numbers or sys.exit(f"{answer}\nThis holds no numbers.")


def compare(out: Path, linux: Path, began: float) -> None:
    found, expected = (pd.read_parquet(folder / "evidence.parquet") for folder in (out, linux))
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=TOLERANCE)
    difference = np.abs(found["log_evidence"] - expected["log_evidence"]).max()
    print(
        f"{out.name}: {len(found):,} log-evidences differ from Linux's by at most "
        f"{difference:.1e} ({time.monotonic() - began:.0f} s since the start).",
        flush=True,
    )


def main(scratch: Path) -> None:
    began, linux = time.monotonic(), scratch / "linux"
    drive = Path(os.environ["WINEPREFIX"], "drive_c")
    python, home = set_up_wine(scratch, drive), drive / HOME
    home.mkdir()
    install(python, home / "venv", scratch)
    call(sys.executable, "-m", "tomfit", "run", "--out", linux, "--cores", 2)

    undisturbed, killed = home / "first run", home / "after a kill"
    call(*run_line(undisturbed), cwd=home)
    compare(undisturbed, linux, began)
    stop_while_fitting(killed, subprocess.Popen.kill)
    if "Traceback" in (printed := stop_while_fitting(killed, press_ctrl_c)):
        sys.exit(printed)
    call(*run_line(killed), cwd=home)
    compare(killed, linux, began)
    run_with_a_result_open(python, killed)
    print("An open result was named, and left alone.", flush=True)
    try_other_commands(home, linux)
    try_switching(home)
    print(f"The other commands and switching agree with Linux ({time.monotonic() - began:.0f} s).")


if __name__ == "__main__":
    if absent := [name for name in ("wine", "micromamba", LINKER) if not shutil.which(name)]:
        sys.exit(f"Not installed: {', '.join(absent)}.\n\n{__doc__}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as folder:
        os.environ.update(
            WINEPREFIX=f"{folder}/wine",
            WINEDEBUG="-all",
            # Microsoft's own C library, and no offers to download .NET or a browser.
            WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=",
            CONDA_OVERRIDE_WIN="10",
            LC_ALL="C.UTF-8",
        )
        try:
            main(Path(folder))
        finally:
            subprocess.run(["wineserver", "--kill"])
