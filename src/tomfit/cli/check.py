"""`tomfit check`."""

from argparse import Namespace

from tomfit.cli.terminal import say, show_frame
from tomfit.config.study import load_study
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
    for note in study.trials.notes:
        say(f"Note: {note}")
