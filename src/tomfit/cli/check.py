"""`tomfit check`."""

from argparse import Namespace

from tomfit.cli.terminal import say, show_frame
from tomfit.data.overview import overview
from tomfit.errors import listed
from tomfit.pipeline.study import Study, load_study
from tomfit.report.summary import data_rows


def main(options: Namespace) -> None:
    study = load_study(options.config)
    config, trials = study.config, study.trials.frame
    config.check_own_strategies()
    table, subjects = overview(trials, config.built_game), trials["subject"].cat.categories
    blocks, rounds = table[["blocks", "rounds"]].sum()
    say(f"Read {listed((source.name for source in study.sources), 3)}.")
    say(f"{len(subjects):,} subjects: {listed(subjects, 6)}.")
    say(f"{blocks:,} blocks, {rounds:,} rounds of {config.built_game.name}.")
    show_frame(data_rows(table))
    say(_legend(study))
    say(f"Strategies: {listed(config.names, 30)}.")
    for note in study.trials.notes:
        say(f"Note: {note}")


def _legend(study: Study) -> str:
    if study.config.game == "tiger":
        return (
            f"The steps fit the {study.config.tiger.rules} rules. Gold is a share of openings:\n"
            "well under half, it suggests that left and right are swapped in some column."
        )
    return (
        "A gap in the round numbers counts as a round that both missed.\n"
        "A round is won when it pays her more than the opponent, each on her own scale.\n"
    ) + (
        "The recorded payoffs fit the game and the roles."
        if study.data.columns.payoff
        else "No payoff column is mapped: if the roles are swapped, only the win rates can show it."
    )
