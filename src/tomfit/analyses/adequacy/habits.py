"""Put a rule into words, by counting what its followers did after each kind of round."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tomfit.analyses.adequacy.outcomes import OUTCOMES, by_seat, outcome_table
from tomfit.arrays import Flags, Floats
from tomfit.games.matrix import Seat
from tomfit.play.histories import MISSED, Histories
from tomfit.strategies.best_reply import best_replies
from tomfit.strategies.challengers.cues import Cue

# The rows of a cue.
_OWN, _OTHER, _OWN_EARLIER, _OTHER_EARLIER = range(4)
# A habit is named when it exceeds chance by this share, and by so many standard errors.
_LEAST_EXCESS, _LEAST_ERRORS = 0.1, 3
_MOST_HABITS = 4
_UP, _DOWN = "moves one up", "moves one down"


def habits(histories: Histories, weights: Floats, cue: Cue, is_pooled: bool) -> str:
    """Say what the units do, each counting by her weight, or nothing if they share no habit."""
    counts = pd.concat(_counts(histories, weights, cue, is_pooled))
    totals = counts.groupby(["situation", "response"], sort=False).sum().query("rounds > 0")
    share, chance = totals["hits"] / totals["rounds"], totals["by_chance"] / totals["rounds"]
    # Rounding leaves responses that are the same in a situation tied, and the first is named.
    totals = totals.assign(share=share, excess=(share - chance).round(9))
    error = np.sqrt((chance * (1 - chance)).clip(lower=0) / totals["rounds"])
    marked = totals[totals["excess"] > np.maximum(_LEAST_EXCESS, _LEAST_ERRORS * error)]
    best = marked.loc[marked.groupby("situation", sort=False)["excess"].idxmax()]
    best = best.nlargest(_MOST_HABITS, "rounds")
    clauses = [
        f"{situation}she {response} ({share:.0%}{' of the time' if not index else ''})"
        for index, ((situation, response), share) in enumerate(best["share"].items())
    ]
    named = set(best.index.get_level_values("response"))
    if _UP in named:
        clauses.append("where up is to the move that beats her last")
    elif _DOWN in named:
        clauses.append("where down is to the move that loses to her last")
    return ", ".join(clauses)


def _counts(
    histories: Histories, weights: Floats, cue: Cue, is_pooled: bool
) -> Iterator[pd.DataFrame]:
    recent = histories.recent_moves(2)
    is_known = (histories.actions != MISSED) & (recent[list(cue.rows)] != MISSED).all(axis=0)
    for seat, rounds in by_seat(histories, is_known):
        moves, weight = recent[:, rounds], weights[histories.round_units[rounds]]
        words, table = _situations(seat, cue, is_pooled)
        met, places = np.unique(table[moves[_OWN], moves[_OTHER]], return_inverse=True)
        for response, row, is_target in _responses(seat, cue, is_pooled):
            terms = {
                "rounds": 1,
                "hits": is_target[histories.actions[rounds], moves[row]],
                "by_chance": is_target.mean(axis=0)[moves[row]],
            }
            sums = {name: np.bincount(places, weight * term) for name, term in terms.items()}
            situations = [words[number] for number in met]
            yield pd.DataFrame({"situation": situations, "response": response, **sums})


def _situations(seat: Seat, cue: Cue, is_pooled: bool) -> tuple[list[str], np.ndarray]:
    """Return words for the kinds of last round, and the kind of each pair of moves."""
    own, other = np.meshgrid(*map(np.arange, seat.payoffs.shape), indexing="ij")
    uses_both = {_OWN, _OTHER} <= set(cue.rows)
    if is_pooled and uses_both:
        return [f"after a {outcome} " for outcome in OUTCOMES], outcome_table(seat)
    if is_pooled:
        return [""], 0 * own
    if uses_both:
        pairs = ((hers, theirs) for hers in seat.actions for theirs in seat.other_actions)
        words = [f'after "{hers}" against "{theirs}" ' for hers, theirs in pairs]
        return words, own * len(seat.other_actions) + other
    if _OWN in cue.rows:
        return [f'after playing "{action}" ' for action in seat.actions], own
    return [f'after the other plays "{action}" ' for action in seat.other_actions], other


def _responses(seat: Seat, cue: Cue, is_pooled: bool) -> Iterator[tuple[str, int, Flags]]:
    """Yield the words for each response, the move that it refers to, and actions x that move."""
    stays = np.eye(len(seat.actions), dtype=bool)
    replies = best_replies(seat.scaled_payoffs, np.eye(len(seat.other_actions))) > 0
    copies = np.array([[hers == theirs for theirs in seat.other_actions] for hers in seat.actions])
    up = replies @ copies.T
    is_cycle = (up.sum(axis=0) == 1).all() and (up.sum(axis=1) == 1).all() and not (up & up.T).any()
    responses = [
        ("stays", _OWN, stays),
        *([(_UP, _OWN, up), (_DOWN, _OWN, up.T)] if is_cycle else []),
        ("switches", _OWN, ~stays),
        ("plays the best reply to the other's last move", _OTHER, replies),
        ("copies the other's last move", _OTHER, copies),
        ("avoids the best reply to the other's last move", _OTHER, ~replies),
        ("repeats her move of two rounds ago", _OWN_EARLIER, stays),
        ("avoids her move of two rounds ago", _OWN_EARLIER, ~stays),
        ("plays the best reply to the other's move of two rounds ago", _OTHER_EARLIER, replies),
        ("avoids the best reply to the other's move of two rounds ago", _OTHER_EARLIER, ~replies),
    ]
    yield from (response for response in responses if response[1] in cue.rows)
    if not is_pooled:
        for action, is_it in zip(seat.actions, stays, strict=True):
            yield f'plays "{action}"', _OWN, np.broadcast_to(is_it[:, None], stays.shape)
