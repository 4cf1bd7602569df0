"""`read_trials`."""

from pathlib import Path

import pandas as pd

from tomfit.api.fits import warn
from tomfit.config.study import load_study
from tomfit.data.block_order import BLOCK_ORDER, block_numbers
from tomfit.data.pairs import PARTNERSHIP
from tomfit.data.trials import UNIT


def read_trials(config: str | Path) -> pd.DataFrame:
    """Read and check the trials of a config file, as `tomfit run` does.

    The table has tomfit's column names and the game's own words, in playing order, so the other
    functions take it as it is. A missed move is empty. It also has the covariates that the config's
    `effects` name and, if the pairs are known, a `partnership` that linked subjects share.
    If the config needs or states the order of the blocks, `block_order` holds it.
    What `tomfit check` would note comes as warnings.
    """
    study = load_study(Path(config).expanduser())
    trials = study.trials
    table = study.config.built_game.in_words(trials.frame).reset_index(drop=True)
    table = table.astype(dict.fromkeys(["subject", "group", "condition", "block"], str))
    if trials.has_block_order:
        table[BLOCK_ORDER] = block_numbers(trials.frame)
    if trials.pairs:
        table[PARTNERSHIP] = table["subject"].map(trials.pairs)
    if further := [name for name in trials.covariates if name not in table]:
        table = table.join(trials.covariates[further], on=UNIT)
    warn(trials.notes)
    return table
