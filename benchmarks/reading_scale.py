"""Time and memory of `tomfit check` against `pandas.read_csv`, both as whole processes."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import run_measured

ROUNDS = 200
ROLES = ("matcher", "mismatcher")
# The heading of a table's last column, and the config's columns.
LAYOUTS = {
    "plain": ("opponent_action", "{}"),
    "pairs": ("pair", "{payoff: points}"),
}
STUDIES = [("plain", 400), ("plain", 2_000_000), ("pairs", 2_000_000), ("plain", 20_000_000)]


def write_study(folder, layout, rows):
    last, columns = LAYOUTS[layout]
    moves = np.random.default_rng(0).integers(2, size=(ROUNDS, 2))
    couple = "".join(
        f"s@{side},{step},{ROLES[side]},{both[side]},{(both[0] ^ both[1]) == side:d},"
        f"{'@' if layout == 'pairs' else both[1 - side]}\n"
        for side in (0, 1)
        for step, both in enumerate(moves)
    )
    with (folder / "trials.csv").open("w") as file:
        file.write(f"subject,round,role,action,points,{last}\n")
        for pair in range(rows // ROUNDS // 2):
            file.write(couple.replace("@", str(pair)))
    (folder / "config.yaml").write_text(f"data: {{path: trials.csv, columns: {columns}}}")


def cheapest(command):
    return min((run_measured(command) for _ in range(3)), key=lambda cost: cost.cpu)


def main():
    print("layout        rows  CPU s  peak MiB  read_csv, CPU s  ratio")
    for layout, rows in STUDIES:
        with TemporaryDirectory() as folder:
            write_study(Path(folder), layout, rows)
            cost = cheapest([sys.executable, "-m", "tomfit", "check", f"{folder}/config.yaml"])
            reading = "import sys, pandas; pandas.read_csv(sys.argv[1], dtype='category')"
            baseline = cheapest([sys.executable, "-c", reading, f"{folder}/trials.csv"])
        print(
            f"{layout}   {rows:10,}  {cost.cpu:5.1f}  {cost.peak_mib:8.0f}  {baseline.cpu:15.2f}"
            f"  {cost.cpu / baseline.cpu:5.1f}"
        )


if __name__ == "__main__":
    main()
