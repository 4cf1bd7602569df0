"""Time and memory of `tomfit check` as a table grows to ten million rows."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import run_measured

ROUNDS = 200


def write_study(folder, rows):
    block = "".join(f"@,{step},matcher,{step % 2},{step // 2 % 2},0.4\n" for step in range(ROUNDS))
    with (folder / "trials.csv").open("w") as file:
        file.write("subject,round,role,action,opponent_action,seconds\n")
        for subject in range(rows // ROUNDS):
            file.write(block.replace("@", f"s{subject}"))
    (folder / "config.yaml").write_text("data: {path: trials.csv}")


def main():
    print("      rows  CPU s  peak MiB  per million rows beyond the start: CPU s, MiB")
    for rows in (ROUNDS, 1_000_000, 3_000_000, 10_000_000):
        with TemporaryDirectory() as folder:
            write_study(Path(folder), rows)
            cost = run_measured([sys.executable, "-m", "tomfit", "check", f"{folder}/config.yaml"])
        line = f"{rows:10,}  {cost.cpu:5.1f}  {cost.peak_mib:8.0f}"
        if rows == ROUNDS:
            start = cost
        else:
            line += f"  {(cost.cpu - start.cpu) / rows * 1e6:6.2f}"
            line += f"  {(cost.peak_mib - start.peak_mib) / rows * 1e6:5.0f}"
        print(line)


if __name__ == "__main__":
    main()
