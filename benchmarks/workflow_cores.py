"""The workflow's wall time on two cores against one."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from workflow_scale import run, warm_up


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    players = parser.parse_args().players
    warm_up()
    with TemporaryDirectory() as scratch:
        two, one = (run(Path(scratch), players, cores)[0] for cores in (2, 1))
    print(f"two cores against one: {one.wall / two.wall:.2f}")


if __name__ == "__main__":
    main()
