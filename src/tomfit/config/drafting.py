"""Draft a config for a table of trials, and try it on the data."""

import os
from collections.abc import Sequence
from pathlib import Path

from tomfit.config.games import GAMES, AnyData, AnyModels
from tomfit.data.drafting.draft import Draft, as_yaml
from tomfit.data.drafting.sample import take_sample
from tomfit.data.paths import find_sources, with_slashes
from tomfit.errors import TomfitError, listed
from tomfit.settings.faults import validated
from tomfit.settings.fields import as_list
from tomfit.settings.open_choices import OPEN, open_choices

_SMALL_ENOUGH_TO_TRY = 2**26


def draft_config(given: Sequence[str], sheet: str | None, folder: Path) -> tuple[str, str | None]:
    """Return a config to be kept in `folder`, and what stops it from running, if anything."""
    task_files = next(filter(None, (kind.form.task_files for kind in GAMES)), None)
    sample = take_sample(given, sheet, task_files)
    data: dict[str, object] = {"path": sample.paths_with({})}
    if sheet:
        data["sheet"] = sheet
    draft = next(found for kind in GAMES if (found := kind.draft(sample, data)))
    problem = _problem(draft)
    paths = [with_slashes(_seen_from(folder, str(path))) for path in as_list(draft.data["path"])]
    draft.data["path"] = paths[0] if len(paths) == 1 else paths
    return as_yaml(draft), problem


def _seen_from(folder: Path, path: str) -> str:
    if Path(path).is_absolute():
        return path
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # They are on different drives.
        return str(Path(path).absolute())


def _problem(draft: Draft) -> str | None:
    if places := [*open_choices({"data": draft.data, "game": draft.game})]:
        settings = listed(".".join(map(str, place)) for place in places)
        return f"The data do not settle: {settings}.\nReplace each {OPEN}, as its comment says."
    try:
        section = validated(AnyData, draft.data)
        sources = find_sources(section.path, Path())
        if sum(Path(source.path).stat().st_size for source in sources) < _SMALL_ENOUGH_TO_TRY:
            validated(AnyModels, {"game": draft.game}).built_game.read_trials(sources, section)
    except TomfitError as error:
        return str(error)
    return None
