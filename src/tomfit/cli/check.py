"""`tomfit check`."""

from argparse import Namespace

import pandas as pd

from tomfit.cli.terminal import say, show_frame
from tomfit.config.study import load_study
from tomfit.data.cells import in_natural_order
from tomfit.errors import listed
from tomfit.report.phrases import data_rows


def main(options: Namespace) -> None:
    study = load_study(options.config)
    config, trials = study.config, study.trials.frame
    config.check_own_strategies()
    table, subjects = config.built_game.overview(trials), trials["subject"].cat.categories
    blocks, rounds = table[["blocks", "rounds"]].sum()
    say(f"Read {listed((source.name for source in study.sources), 3)}.")
    say(f"{len(subjects):,} subjects: {listed(subjects, 6)}.")
    say(f"{blocks:,} blocks, {rounds:,} rounds of {config.built_game.name}.")
    show_frame(data_rows(table))
    say(config.built_game.wording.legend(study.data))
    say(f"Strategies: {listed(config.names, 30)}.")
    for _, values in study.trials.covariates.items():
        say(_covariate(values))
    for note in study.trials.notes:
        say(f"Note: {note}")


def _covariate(values: pd.Series) -> str:
    if values.dtype == float:
        kind = f"numbers from {values.min():g} to {values.max():g}"
    else:
        kind = f"the levels {listed(in_natural_order(values.dropna().unique()))}"
    absent = values.index[values.isna()].unique("subject")
    return f"{values.name}: {kind}{f'; absent for {listed(absent)}' if len(absent) else ''}."
