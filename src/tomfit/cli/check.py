"""`tomfit check`."""

from argparse import Namespace

import numpy as np
import pandas as pd

from tomfit.cli.terminal import say, show_frame
from tomfit.config.study import Study, load_study
from tomfit.data.block_order import order_in_words
from tomfit.data.cells import in_natural_order
from tomfit.data.trials import ALL, BLOCK, UNIT, continues
from tomfit.errors import listed
from tomfit.report.phrases import data_rows

_ROUNDS_SHOWN = 8


def main(options: Namespace) -> None:
    study = load_study(options.config)
    config, trials = study.config, study.trials.frame
    config.check_own_strategies()
    table, subjects = config.built_game.overview(trials), trials["subject"].cat.categories
    blocks, rounds = table[["blocks", "rounds"]].sum()
    starts = np.flatnonzero(~continues(trials, BLOCK))
    say(f"Read {listed((source.name for source in study.sources), 3)}.")
    say(f"{len(subjects):,} subjects: {listed(subjects, 6)}.")
    say(f"{blocks:,} blocks, {rounds:,} rounds of {config.built_game.name}.")
    say(_design(trials, starts, config.learning_carries_over))
    if order := order_in_words(study.trials):
        say("\n  ".join(order))
    show_frame(data_rows(table))
    _show_first_rounds(study, starts)
    say(config.built_game.wording.legend(study.data))
    say(f"Strategies: {listed(config.names, 30)}.")
    for _, values in study.trials.covariates.items():
        say(_covariate(values))
    for note in study.trials.notes:
        say(f"Note: {note}")


def _design(trials: pd.DataFrame, starts: np.ndarray, carries_over: bool) -> str:
    firsts, numbers = trials.iloc[starts], trials["round"].to_numpy()
    lengths = numbers[np.append(starts[1:], len(trials)) - 1] - numbers[starts] + 1
    by_subject = firsts.groupby("subject", observed=True)
    conditions = by_subject["condition"].nunique()
    within = f", in {_spread(conditions, 'condition')}" if conditions.max() > 1 else ""
    blocks, rounds = _spread(by_subject.size(), "block"), _spread(lengths, "round")
    if not carries_over:
        learning = "Learning restarts in each block."
    elif continues(firsts, UNIT).any():
        learning = "Learning carries over from block to block, but never between conditions."
    else:
        learning = "No one has two blocks in a condition, so learning has nowhere to carry over."
    return f"Each subject has {blocks} of {rounds}{within}. {learning}"


def _spread(counts: np.ndarray | pd.Series, noun: str) -> str:
    """Give a count, or the range of counts that differ.

    >>> _spread(np.array([1, 1]), "block"), _spread(np.array([4, 20, 20]), "round")
    ('1 block', '4 to 20 rounds (median 20)')
    """
    least, most = counts.min(), counts.max()
    if least == most:
        return f"{most:,} {noun}{'' if most == 1 else 's'}"
    return f"{least:,} to {most:,} {noun}s (median {np.median(counts):,g})"


def _show_first_rounds(study: Study, starts: np.ndarray) -> None:
    trials = study.trials.frame
    lengths = np.diff(starts, append=len(trials)).clip(max=_ROUNDS_SHOWN)
    # The first block that is long enough.
    start = starts[lengths.argmax()]
    rows = trials.iloc[start : start + lengths.max()]
    labels = [f"{key} {rows[key].iloc[0]}" for key in BLOCK if rows[key].iloc[0] != ALL]
    say(f"The first rounds of {', '.join(labels)}, as tomfit understands them:")
    shown = study.config.built_game.shown_rounds(rows, study.data)
    show_frame(shown.rename(columns=lambda name: name.replace("_", " ")))


def _covariate(values: pd.Series) -> str:
    if values.dtype == float:
        kind = f"numbers from {values.min():g} to {values.max():g}"
    else:
        kind = f"the levels {listed(in_natural_order(values.dropna().unique()))}"
    absent = values.index[values.isna()].unique("subject")
    return f"{values.name}: {kind}{f'; absent for {listed(absent)}' if len(absent) else ''}."
