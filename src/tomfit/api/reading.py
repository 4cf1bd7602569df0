"""`read_trials`."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from tomfit.api.fits import warn
from tomfit.config.study import Study, load_study
from tomfit.data.block_clues import BLOCK_ORDER
from tomfit.data.block_order import ROWS_DIFFER, block_numbers
from tomfit.data.pairs import PARTNERSHIP
from tomfit.data.trials import BLOCK, UNIT, Trials, continues
from tomfit.errors import TomfitError

_NAME_IS_TAKEN = (
    f'"{BLOCK_ORDER}" is your covariate here, so the table does not state the order of the blocks. '
    "For learning_carries_over or switching, give the covariate another heading in the file."
)
_ORDER_IS_LOST = (
    "This table has the blocks in the order of their numbers, which the file does not bear out. "
    "Before you use it with learning_carries_over or switching, state the order in the config, "
    "under data.columns.block_order or data.block_order."
)


def read_trials(config: str | Path) -> pd.DataFrame:
    """Read and check the trials that a config file names, as `tomfit run` does.

    What `tomfit check` would note comes as warnings.

    Parameters
    ----------
    config : str or pathlib.Path
        The config file. `tomfit init` drafts one from your data.

    Returns
    -------
    pandas.DataFrame
        The trials in playing order, with tomfit's column names and the game's own words, so that
        the other functions take them as they are. A missed move is empty. The table also has the
        covariates that the config's `effects` name and, if the pairs are known, a `partnership`
        that linked subjects share. `block_order` holds the order of the blocks if the config
        needs or states it, or if only the file's column of that name gives it.

    Examples
    --------
    >>> import pathlib, tempfile, tomfit
    >>> with tempfile.TemporaryDirectory() as name:
    ...     folder = pathlib.Path(name)
    ...     trials = tomfit.simulate("nash", "nash", rounds=30, players=2)
    ...     trials.to_csv(folder / "trials.csv", index=False)
    ...     _ = (folder / "study.yaml").write_text("data: {path: trials.csv}")
    ...     len(tomfit.read_trials(folder / "study.yaml"))
    60

    References
    ----------
    docs/your-data.md describes the formats, the layouts and the checks.
    """
    study = load_study(Path(config).expanduser())
    trials = study.trials
    table = study.config.built_game.in_words(trials.frame).reset_index(drop=True)
    table = table.astype(dict.fromkeys(["subject", "group", "condition", "block"], str))
    doubts = []
    if BLOCK_ORDER in trials.covariates:
        doubts = [_NAME_IS_TAKEN] if trials.order_sources else []
    elif trials.has_block_order:
        table[BLOCK_ORDER] = block_numbers(trials.frame)
    elif (continues(trials.frame, UNIT) & ~continues(trials.frame, BLOCK)).any():
        table, doubts = _with_order_kept(study, table)
    if trials.pairs:
        table[PARTNERSHIP] = table["subject"].map(trials.pairs)
    if further := [name for name in trials.covariates if name not in table]:
        table = table.join(trials.covariates[further], on=UNIT)
    warn(trials.notes + doubts)
    return table


def _with_order_kept(study: Study, table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The config needs no order. A later call may, and must not find another than the file's."""
    game = study.config.built_game

    def ordered(read: Callable[[], Trials], rows: pd.Index) -> tuple[list[int], bool]:
        """Return the place of each row's block, if that is known, and whether it was stated."""
        try:
            game.check_can_switch()
            trials = read()
        except TomfitError:
            return [], False
        if any(note.startswith(ROWS_DIFFER) for note in trials.notes):
            return [], False
        places = pd.Series(block_numbers(trials.frame), trials.frame.index)
        return places.reindex(rows).tolist(), trials.is_order_stated

    in_file, has_column = ordered(
        lambda: game.read_trials(study.sources, study.data, needs_block_order=True),
        study.trials.frame.index,
    )
    in_table, _ = ordered(lambda: game.take_trials(table, needs_block_order=True), table.index)
    if in_file == in_table:
        return table, []
    if has_column:
        return table.assign(**{BLOCK_ORDER: in_file}), []
    return table, [_ORDER_IS_LOST] if in_table else []
