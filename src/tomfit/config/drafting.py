"""Draft a config for a table of trials, and try it on the data."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tomfit.config.games import GAMES, AnyData, AnyModels
from tomfit.data.drafting.sample import take_sample
from tomfit.data.drafting.writing import as_yaml
from tomfit.data.paths import find_sources
from tomfit.errors import TomfitError
from tomfit.settings.faults import validated

_SMALL_ENOUGH_TO_TRY = 2**26


def draft_config(given: Sequence[str], sheet: str | None, folder: Path) -> tuple[str, str | None]:
    """Return a config to be kept in `folder`, and what stops it from running, if anything."""
    task_files = next(filter(None, (kind.form.task_files for kind in GAMES)), None)
    sample = take_sample(given, sheet, task_files)
    data: dict[str, object] = {"path": sample.paths}
    if sheet:
        data["sheet"] = sheet
    kind, draft = next((kind, found) for kind in GAMES if (found := kind.draft(sample, data)))
    problem = None
    sources = find_sources(sample.paths, Path())
    if sum(Path(source.path).stat().st_size for source in sources) < _SMALL_ENOUGH_TO_TRY:
        problem_with = partial(_problem, draft.game)
        problem = problem_with(draft.data) or kind.confirm(draft, problem_with)
    paths = [
        path if Path(path).is_absolute() else os.path.relpath(path, folder) for path in sample.paths
    ]
    draft.data["path"] = paths[0] if len(paths) == 1 else paths
    return as_yaml(draft), problem


def _problem(game: str, data: dict[str, object]) -> str | None:
    try:
        section = validated(AnyData, data)
        built = validated(AnyModels, {"game": game}).built_game
        built.read_trials(find_sources(section.path, Path()), section)
    except TomfitError as error:
        return str(error)
    return None
