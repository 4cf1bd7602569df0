"""`tomfit plan`."""

from argparse import Namespace

from tomfit.cli.run import launch
from tomfit.config.file import load_config
from tomfit.workflow.launching import BUNDLED


def main(options: Namespace) -> None:
    path = options.config or BUNDLED / "config" / "plan.yaml"
    launch(path, load_config(path, plan_only=True), options)
