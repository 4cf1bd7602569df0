"""How often `tomfit init` is wrong or leaves a column open, in simulated studies of any layout."""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

# Lower seeds were looked at while the rules were written.
SEEDS = range(3_000, 4_000)


def main():
    sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
    judge = import_module("judging_drafts").judge
    with TemporaryDirectory() as folder:
        verdicts = {seed: judge(seed, Path(folder)) for seed in SEEDS}
    filled = pd.DataFrame([filled for _, filled in verdicts.values()], dtype=float)
    print("Wrong:", {seed: wrong for seed, (wrong, _) in verdicts.items() if wrong})
    print(f"Filled in: {filled.stack().mean():.1%} of {filled.count().sum():,} telling headings")
    print(filled.mean().round(3).to_string())


if __name__ == "__main__":
    main()
