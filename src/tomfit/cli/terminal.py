"""Print to the terminal. Users' text stays text: it is neither markup nor control codes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

import pandas as pd
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

READING_WIDTH = 100


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    return console


def say(text: str, stream: TextIO | None = None) -> None:
    print(_printable(text), file=stream, flush=True)


def say_wrapped(text: str) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else READING_WIDTH
    lines = textwrap.wrap(
        _as_shown(text), min(width, READING_WIDTH), break_long_words=False, break_on_hyphens=False
    )
    say("\n".join(lines))


def show_frame(frame: pd.DataFrame, most_width: int | None = None) -> None:
    if len(frame):
        show_table(list(frame.columns), frame.itertuples(index=False), most_width)


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], most_width: int | None = None
) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(_as_shown(heading), overflow="fold")
    for row in rows:
        table.add_row(*(_as_shown(cell) for cell in row))
    _console().print(table, width=most_width)


@contextmanager
def progress(as_bar: bool) -> Iterator[tuple[Callable[[int, int], None], Callable[[str], None]]]:
    """Give functions that show how many jobs of how many are done, and the state of the queue."""
    console = _console()
    if as_bar and console.is_terminal:
        queue = TextColumn("{task.description}", markup=False, table_column=Column(overflow="fold"))
        columns = "Jobs", BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), queue
        with Progress(*columns, console=console, transient=True) as bar:
            task = bar.add_task("", total=None)
            yield (
                lambda done, total: bar.update(task, completed=done, total=total),
                lambda news: bar.update(task, description=_as_shown(news)),
            )
        return

    def every_fifth(done: int, total: int) -> None:
        if done * 5 // total > (done - 1) * 5 // total:
            say(f"{done} of {total} jobs done")

    yield every_fifth, say


def _as_shown(cell: object) -> str:
    """Escape what the terminal lacks before the columns are measured, or they would not line up."""
    encoding = sys.stdout.encoding or "utf-8"
    return _printable(str(cell)).encode(encoding, "backslashreplace").decode(encoding)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
