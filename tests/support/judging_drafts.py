"""Hold the draft for a random study against the truth about it."""

import numpy as np
from random_studies import random_study
from ruamel.yaml import YAML

from tomfit.config.drafting import draft_config
from tomfit.config.file import load_config

OPEN = "???"
BY_DEFAULT = [
    "subject",
    "round",
    "action",
    "opponent_action",
    "role",
    "block",
    "condition",
    "group",
]
FEEDBACK = ["opponent_action", "previous_opponent_action", "pair"]


def columns_of(config, table):
    """Return the headings that the draft gives each key, or leaves it by default."""
    headings = {heading.lower(): heading for heading in table}
    given = config["data"].get("columns", {})
    has_feedback = any(given.get(key) for key in FEEDBACK) or "opponent_action" in headings
    defaults = BY_DEFAULT if has_feedback else [*BY_DEFAULT, "pair"]
    found = {key: headings[key] for key in defaults if key in headings} | given
    return {key: np.atleast_1d(names).tolist() for key, names in found.items() if names}


def partition(table, headings):
    return table.groupby(headings, sort=False).ngroup().tolist()


def judge(seed, folder):
    """Return the wrong settings, and whether each column with a telling heading was filled in."""
    study = random_study(seed)
    table, truth = study.table, {key: [name] for key, name in study.truth.items()}
    table.to_csv(folder / "trials.csv", index=False)
    text, problem = draft_config([str(folder / "trials.csv")], None, folder)
    config = YAML(typ="safe").load(text)
    found = columns_of(config, table)
    settled = {key: names for key, names in found.items() if names != [OPEN]}
    wrong = [key for key in settled if settled[key] != truth.get(key)]
    wrong += [] if set(found) & set(FEEDBACK) else ["no feedback"]

    def histories(columns):
        keys = ("subject", "condition", "block")
        return partition(table, [name for key in keys for name in columns.get(key, [])])

    # What marks a block without a telling heading may be a condition, or anything as fine.
    if {"subject", "round"} <= set(settled) and [OPEN] not in map(
        found.get, ("block", "condition")
    ):
        wrong += [] if histories(settled) == histories(truth) else ["histories"]
        if not {"block", "condition"} & set(truth) <= study.telling:
            wrong = [key for key in wrong if key != "block"]
    if OPEN not in text.split("\n", 1)[1]:
        (folder / "draft.yaml").write_text(text)
        wrong += [problem] if problem else game_faults(study, folder / "draft.yaml")
    # A symmetric game needs no roles, and payoffs can be tested only against known moves.
    wanted = study.telling - {"payoff"} if [OPEN] in found.values() else study.telling
    return wrong, {key: settled.get(key) == truth[key] for key in wanted}


def game_faults(study, path):
    """Hold the drafted game against the true payoffs of the table's own words."""
    config = load_config(path)
    game, data = config.built_game, config.data
    words = study.payoffs[0].index
    meanings = [data.actions.get(word.lower(), [word.lower()])[0] for word in words]
    column = study.truth.get("role")
    for role in np.unique(study.roles):
        word = study.table[column][study.roles == role].iloc[0].lower() if column else None
        name = data.role or data.roles.get(word, word)
        seat = game.seats[game.role_index(name) if name else 0]
        order = [[*map(str, seat.actions)].index(meaning) for meaning in meanings]
        true = study.payoffs[role].to_numpy()
        if not np.allclose(
            seat.scaled_payoffs[np.ix_(order, order)], (true - true.min()) / np.ptp(true)
        ):
            return ["game"]
    return []
