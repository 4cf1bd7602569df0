"""The rules' entry point: python -m tomfit.pipeline.stages STAGE KEY CORES."""

import sys
from importlib import import_module

from tomfit.errors import TomfitError
from tomfit.pipeline.folder import PLAN, read_plan
from tomfit.pipeline.stages.job import Job


def main(stage: str, key: str, cores: str) -> None:
    try:
        import_module(f"{__package__}.{stage}").run(Job(read_plan(PLAN), stage, key, int(cores)))
    except TomfitError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
