"""Simulated steps as a table, in the words that the reader accepts."""

import numpy as np
import pandas as pd

from tomfit.play.players import Players
from tomfit.play.simulation import Simulation
from tomfit.tiger.play.pairs import play_pairs
from tomfit.tiger.play.record import Record
from tomfit.tiger.rules import ACTIONS, LISTEN, SOUNDS, UNKNOWN, Task

_WORDS = Record(*map(np.array, (ACTIONS, SOUNDS, SOUNDS, SOUNDS, ACTIONS, ACTIONS)))


def in_words(record: Record) -> dict[str, np.ndarray]:
    return {
        field: np.where(codes == UNKNOWN, np.array(None), words[codes])
        for field, codes, words in zip(Record._fields, record, _WORDS, strict=True)
    }


def simulated_steps(
    task: Task, simulation: Simulation, openings: int | None = None
) -> pd.DataFrame:
    """Return rows for both players. A block ends early at the last of so many `openings`."""
    own, other = simulation.subjects, simulation.opponents
    assert isinstance(own, Players)
    records = play_pairs(task, own, [other], simulation.pairings, simulation.streams)
    opened = (records[0].action != LISTEN) | ~np.isin(records[0].partner_action, [LISTEN, UNKNOWN])
    earlier = opened.reshape(-1, simulation.rounds).cumsum(axis=1).ravel() - opened
    is_played = earlier < (openings or simulation.rounds)

    context, length = task.roles[simulation.role], simulation.length
    names = [f"{context}_{number + 1}" for number in range(simulation.count)]
    labels = pd.Series(names).repeat(length)
    suffixes = [""] if task.seats[simulation.role].is_alone else ["a", "b"]
    tables = [
        pd.DataFrame(
            {
                "subject": labels + suffix,
                "pair": labels,
                "context": context,
                **simulation.numbering,
                **in_words(record),
                "strategy": players.strategy.name,
                **{name: values.repeat(length) for name, values in players.parameters.items()},
            }
        )[is_played]
        for suffix, players, record in zip(suffixes, (own, other), records, strict=False)
    ]
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
