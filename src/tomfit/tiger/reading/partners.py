"""Find each step's partner, and hold their two rows against each other."""

from itertools import product

import numpy as np
import pandas as pd

from tomfit.arrays import Flags, Integers
from tomfit.data.cells import EMPTY, translate
from tomfit.data.layouts.partners import NO_ROW, partner_rows
from tomfit.data.table import Table
from tomfit.errors import TomfitError, listed
from tomfit.games.labels import folded
from tomfit.tiger.rules import ACTIONS, LISTEN, LONE, SOUNDS, UNKNOWN, Task

_NONE = -1
# Without a column of pairs, two players are partners when so many of their openings mirror.
_LEAST_OPENINGS = 6
_LEAST_AGREEMENT = 0.8


def meetings_of(steps: pd.DataFrame, contexts: pd.Series) -> pd.Series:
    """Number the blocks that partners share. One may have had a drug, and the other a placebo."""
    blocks = [contexts, steps["block"]]
    conditions = steps.groupby([*blocks, steps["subject"]], observed=True)["condition"].nunique()
    by = [*blocks, steps["condition"]] if conditions.max() > 1 else blocks
    return steps.groupby(by, observed=True).ngroup()


def with_partners(
    table: Table, steps: pd.DataFrame, game: Task, may_infer: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Decide who is whose partner, and note on each step what later code needs to know of her.

    That is her action, whether she timed out, her name and her condition. A player without a
    partner's row stands in for her own partner. Each pair is named after its two players.
    """
    steps, is_paired = steps.copy(), (steps["role"] != game.role_index(LONE)).to_numpy()
    pairs = np.full(len(steps), _NONE)
    if "pair" in table.frame:
        numbers = dict.fromkeys(EMPTY, _NONE)
        pairs = translate(
            table, "pair", lambda text: numbers.setdefault(folded(text), len(numbers))
        )
        pairs = pairs[steps.index]
    elif may_infer:
        pairs = _mirrored_pairs(steps)
    pairs = np.where(is_paired, pairs, _NONE)
    partners = _partner_rows(table, steps, pairs)
    has_row = partners != NO_ROW
    _check_agreement(table, steps, partners, game)
    theirs = steps["action"].replace(UNKNOWN, LISTEN).to_numpy()[partners]
    steps["partner_action"] = np.where(has_row, theirs, steps["partner_action"])
    sides = steps["tiger"].to_numpy()
    steps["tiger"] = np.where(has_row & (sides == UNKNOWN), sides[partners], sides)
    steps["partner_timed_out"] = has_row & (steps["action"].to_numpy()[partners] == UNKNOWN)
    rows = np.where(has_row, partners, np.arange(len(steps)))
    steps["partner"] = steps["subject"].array[rows]
    steps["partner_condition"] = steps["condition"].array[rows]
    steps["pair"] = _pair_names(steps)
    if not (lonely := is_paired & ~has_row).any():
        return steps, []
    return steps, [
        "No partner's rows were found for these subjects, who count as independent of everyone "
        f"else: {listed(steps['subject'][lonely].unique())} "
        f"(first at {table.locate(steps.index[lonely.argmax()])})."
    ]


def _mirrored_pairs(steps: pd.DataFrame) -> Integers:
    """Pair the players whose own openings are each other's partner's, as in the authors' files."""
    pairs = np.full(len(steps), _NONE)
    frame = steps.reset_index(drop=True).replace({"action": {UNKNOWN: LISTEN}})
    frame = frame[frame["partner_action"] != UNKNOWN]
    opened = frame[(frame["action"] != LISTEN) | (frame["partner_action"] != LISTEN)]
    keys = ["meeting", "round", "tiger"]
    places = steps.groupby(["meeting", "subject"], observed=True).indices
    couples: set[tuple[object, object]] = set()
    for meeting, rows in opened.groupby("meeting"):
        met = rows.merge(
            rows,
            left_on=[*keys, "action", "partner_action"],
            right_on=[*keys, "partner_action", "action"],
        )
        sizes = rows["subject"].value_counts()
        counts = met.groupby(["subject_x", "subject_y"], observed=True).size()
        found = [
            (one, other)
            for (one, other), count in counts[counts >= _LEAST_OPENINGS].items()
            if one != other and count >= _LEAST_AGREEMENT * max(sizes[one], sizes[other])
        ]
        candidates = pd.Series([subject for subject, _ in found]).value_counts()
        for one, other in found:
            if candidates[one] == candidates[other] == 1:
                rows_of_both = [*places[meeting, one], *places[meeting, other]]
                pairs[rows_of_both] = min(rows_of_both)
                couples.add((one, other))
    # A block with few openings goes to partners who are known from another, if it mirrors.
    moves = frame[["round", "action", "partner_action"]].reindex(range(len(steps))).to_numpy()
    for (one, other), meeting in product(sorted(couples, key=str), steps["meeting"].unique()):
        hers, his = (places.get((meeting, subject), []) for subject in (one, other))
        is_free = len(hers) and (pairs[[*hers, *his]] == _NONE).all()
        if is_free and np.array_equal(moves[hers], moves[his][:, [0, 2, 1]]):
            pairs[[*hers, *his]] = min(*hers, *his)
    return pairs


def _partner_rows(table: Table, steps: pd.DataFrame, pairs: Integers) -> Integers:
    """Return the position of the partner's row for each step, or NO_ROW."""
    named = pairs != _NONE
    moments = steps.groupby([pairs, "meeting", "round"]).ngroup().to_numpy()
    crowd = np.bincount(moments)[moments]
    for at in np.flatnonzero(named & (crowd > 2))[:1]:
        last = steps.index[np.flatnonzero(moments == moments[at])[-1]]
        raise table.error(
            steps.index[at],
            "pair",
            f"{crowd[at]} rows share this pair and round (also {table.locate(last)}).\n"
            "If pairs are numbered anew in each session, list both columns under pair.",
        )
    members = steps.groupby([pairs, "meeting"])["subject"].transform("nunique").to_numpy()
    for at in np.flatnonzero(named & (crowd == 1) & (members > 1))[:1]:
        raise table.error(
            steps.index[at],
            "round",
            "her partner has no row for this round.\nAdd it, or remove this one.",
        )
    return partner_rows(moments, named)


def _check_agreement(table: Table, steps: pd.DataFrame, partners: Integers, game: Task) -> None:
    other = steps.iloc[partners].replace({"action": {UNKNOWN: LISTEN}})
    unpair = (
        "" if "pair" in table.frame else " If they were no pair, set data.columns.pair to null."
    )
    same = {"partner_action": ("action", ACTIONS), "tiger": ("tiger", SOUNDS)}
    same |= {"growl": ("growl", SOUNDS)} if game.rules.is_experiment else {}
    for column, (counterpart, names) in same.items():
        hers, theirs = steps[column].to_numpy(), other[counterpart].to_numpy()
        differs: Flags = (partners != NO_ROW) & (np.minimum(hers, theirs) >= 0) & (hers != theirs)
        for at in np.flatnonzero(differs)[:1]:
            rules = (
                " If each had her own growl, set tiger.rules to textbook."
                if column == "growl"
                else ""
            )
            raise table.error(
                steps.index[at],
                column,
                f"{names[hers[at]]} here, but her partner's {counterpart} is {names[theirs[at]]} "
                f"({table.locate(other.index[at])}).\nMend one of the two rows.{rules}{unpair}",
            )


def _pair_names(steps: pd.DataFrame) -> pd.Categorical:
    names = steps["subject"].cat.categories
    both = np.sort([steps["subject"].cat.codes, steps["partner"].cat.codes], axis=0)
    distinct, codes = np.unique(both, axis=1, return_inverse=True)
    labels = [" + ".join(map(str, names[np.unique(members)])) for members in distinct.T]
    return pd.Categorical(np.array(labels, dtype=object)[codes])


def check_partners_are_known(trials: pd.DataFrame, game: Task) -> None:
    """Refuse to use the partner's observed rate of opening where none was observed."""
    paired = trials[trials["role"] != game.role_index(LONE)]
    listens = paired["action"].isin([LISTEN, UNKNOWN])
    steps = pd.DataFrame({"listens": listens, "known": paired["partner_action"] != UNKNOWN})
    # What she saw at her own openings is no fair sample: partners tend to open together.
    found = (
        steps.assign(both=steps.all(axis=1))
        .groupby([paired[key] for key in ("subject", "condition", "pair")], observed=True)
        .any()
    )
    is_enough = found["both"] | (found["known"] & ~found["listens"])
    if len(unknown := found.index[~is_enough].unique("subject")):
        raise TomfitError(
            "The social belief needs to know how often the partner opens, but that is not recorded "
            f"for the steps in which these subjects listened: {listed(unknown)}.\n"
            "Give partner_action, or pair and the partner's rows, or fix the rate in "
            "tiger.beliefs.partner_opens."
        )
