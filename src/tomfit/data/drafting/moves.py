"""Choose the columns of the two moves, or the pair that joins two players' rows."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tomfit.arrays import Integers
from tomfit.data.drafting import headings as words
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import KNOWN, unknown_words, words_in
from tomfit.data.drafting.missed import actions_in
from tomfit.data.drafting.outcomes import explains_an_outcome, outcomes_of
from tomfit.data.drafting.pairing import next_rows, pair_columns, partners

_OF_A_MOVE = words.MOVE | words.OWN | words.OTHER | words.PREVIOUS | words.FILLER
_OF_A_MOVE |= {"code", "name", "label", "side"}
_MOST_ACTIONS = 30
# A lagged copy differs where a move was missed.
_NEARLY_ALL = 0.95


@dataclass(frozen=True)
class _Candidates:
    """The columns whose values could be moves."""

    # Of this round, without and with a word for the opponent in the heading.
    hers: list[str]
    theirs: list[str]
    # Of the round before, and not plainly her own.
    earlier: list[str]
    foreign_beliefs: list[str]

    @property
    def their_earlier(self) -> list[str]:
        return [heading for heading in self.earlier if words_in(heading) & words.OTHER]


def guess_moves(guesses: Guesses) -> None:
    candidates = [
        heading
        for heading in guesses.unused
        if 1 <= len(actions_in(guesses, heading)) <= _MOST_ACTIONS
        if _said(heading) <= _OF_A_MOVE | words.BELIEF and _changes_in_play(guesses, heading)
    ]
    named = [heading for heading in candidates if words_in(heading) & KNOWN]
    following = next_rows(guesses)
    lagged = [name for name in candidates if _is_lagged(guesses, name, named, following)]
    beliefs = [heading for heading in candidates if words_in(heading) & words.BELIEF]
    current = [heading for heading in candidates if heading not in lagged + beliefs]
    columns = _Candidates(
        hers=[heading for heading in current if not words_in(heading) & words.OTHER],
        theirs=[heading for heading in current if words_in(heading) & words.OTHER],
        earlier=[name for name in lagged if name not in beliefs and not _is_her_own(name)],
        foreign_beliefs=[name for name in beliefs if unknown_words(name) and name not in lagged],
    )
    _guess_own(guesses, columns.hers, columns.theirs + columns.their_earlier)
    if guesses.roles_of_actions:
        guesses.settle("pair", pair_columns(guesses)[0], "it joins two subjects in each round")
    else:
        _guess_other(guesses, columns)


def _is_her_own(heading: str) -> bool:
    found = words_in(heading)
    return not found & words.OTHER and bool(found & words.MOVE)


def _said(heading: str) -> frozenset[str]:
    found = words_in(heading) & KNOWN
    # In a wide table, the heading names the round and the block too.
    is_numbered = "{round}" in heading or found & words.PREVIOUS
    return found - words.ROUND - words.BLOCK - words.MATCH if is_numbered else found


def _changes_in_play(guesses: Guesses, heading: str) -> bool:
    """A bot may play one move throughout, but its strategy's name is no move."""
    if len(guesses.values(heading)) == 1:
        return bool(words_in(heading) & {"action", "choice", "move", "decision"})
    return guesses.varies_within(heading, guesses.of("subject", "condition", "block"))


def _is_lagged(guesses: Guesses, heading: str, named: list[str], following: Integers) -> bool:
    """Say whether a column holds the move of the round before."""
    if words_in(heading) & words.PREVIOUS:
        return True
    rows = np.flatnonzero(following >= 0)
    if not len(rows):
        return False
    cells = np.asarray(guesses.frame[heading])
    is_first = np.ones(len(cells), dtype=bool)
    is_first[following[rows]] = False
    is_first &= following >= 0
    later = set(cells[~is_first]) & actions_in(guesses, heading)
    is_move = np.isin(cells, [*later])
    # Chance would rarely have every block start with a missed move.
    missed = 1 - is_move[~is_first].mean()
    by_chance = max(missed, 1 / len(rows)) ** is_first.sum()
    if len(later) > 1 and not is_move[is_first].any() and by_chance < 0.01:
        return True
    # An opponent who copies her last move has not lagged, so only one's own side counts.
    for other in named:
        is_same_side = bool(words_in(other) & words.OTHER) == bool(words_in(heading) & words.OTHER)
        before, now = np.asarray(guesses.frame[other])[rows], cells[following[rows]]
        is_copy = (before == now).mean() > _NEARLY_ALL >= (before == cells[rows]).mean()
        if is_copy and is_same_side:
            return True
    return False


def _share_actions(guesses: Guesses, one: str, other: str) -> bool:
    first, second = actions_in(guesses, one), actions_in(guesses, other)
    return 2 * len(first & second) > max(len(first), len(second)) or second < first


def _guess_own(guesses: Guesses, hers: list[str], theirs: list[str]) -> None:
    for one, other in combinations(hers, 2):
        filled = np.array([guesses.filled(one), guesses.filled(other)])
        take_turns = not filled.all(axis=0).any() and filled.any(axis=0).mean() > 0.8
        if take_turns and filled.mean(axis=1).min() > 0.3 and not theirs:
            return guesses.settle("action", [one, other], "each row fills one of them")
    named = [heading for heading in hers if words_in(heading) & (words.MOVE | words.OWN)]
    for role in guesses.named({"role"}):
        by_role = {
            word: [heading for heading in hers if word in re.split(r"[\W_]+", heading.casefold())]
            for word in sorted(guesses.values(role))
        }
        if [*map(len, by_role.values())] == [1, 1]:
            guesses.roles_of_actions = [*by_role]
            guesses.settle("role", [role], "by its name and its values")
            found = [heading for (heading,) in by_role.values()]
            return guesses.settle("action", found, "they are named for the roles")

    alike = [name for name in hers if any(_share_actions(guesses, name, their) for their in theirs)]
    pool = [heading for heading in named if heading in alike] or named or alike
    explaining = [
        name
        for name in pool
        if any(explains_an_outcome(guesses, name, _moves(guesses, their)) for their in theirs)
    ]
    best = _likeliest(guesses, explaining or pool, words.OWN)
    # With a row for each player, player 1 is not always she.
    has_seats = any(
        words_in(name) <= words.ROLE | words.NUMBER | {"player"} and "2" in guesses.values(name)
        for name in guesses.named(words.ROLE | {"player"})
    )
    if (
        best
        and len(actions_in(guesses, best)) > 1
        and not (has_seats and "first" in words_in(best))
    ):
        guesses.settle("action", [best], "by its name and its values")
    else:
        guesses.leave_open("action", "which column holds her move", pool or hers)
    return None


def _likeliest(guesses: Guesses, pool: list[str], side: set[str]) -> str | None:
    """Return the one column that the headings single out. Recodings of it do not compete."""

    def rank(heading: str) -> tuple[bool, bool]:
        found = words_in(heading)
        is_plain = not unknown_words(heading)
        return is_plain, is_plain and bool(found & side) and bool(found & words.MOVE)

    best = [heading for heading in pool if rank(heading) == max(map(rank, pool))]
    if best and all(guesses.are_equivalent([heading], best[:1]) for heading in best):
        return best[0]
    return None


def _guess_other(guesses: Guesses, columns: _Candidates) -> None:
    """Go by the heading first, then by the outcomes, and last by what else it could be."""
    own = guesses.of("action")

    def fitting(pool: list[str]) -> list[str]:
        return [
            heading
            for heading in pool
            if heading not in own and any(_share_actions(guesses, name, heading) for name in own)
            # Her own move again is not the opponent's.
            if words_in(heading) & words.OTHER or not guesses.are_equivalent([heading], own)
        ]

    def explaining(pool: list[str], lag: bool = False) -> list[str]:
        return [
            heading
            for heading in pool
            if own and explains_an_outcome(guesses, own[0], _moves(guesses, heading, lag))
        ]

    called_moves = [heading for heading in columns.theirs if words_in(heading) & words.MOVE]
    named = fitting(columns.theirs) or called_moves
    twins = fitting(columns.hers)
    rivals = [heading for heading in twins if words_in(heading) & words.MOVE]
    previous = _likeliest(guesses, fitting(columns.their_earlier), words.OTHER)
    pair, is_named_pair = pair_columns(guesses)
    if pair and len(own) == 1 and not named:
        partners_moves = np.append(_moves(guesses, own[0]), "")[partners(guesses, pair)]
        is_named_pair |= explains_an_outcome(guesses, own[0], partners_moves)
    # Among four subjects, a role or a sex would pass for the pair.
    is_telling = pair and (words_in(pair[-1]) & KNOWN or len(guesses.values(pair[-1])) > 2)
    # Someone else's prediction can be her move, as when a machine plays pennies.
    last_resort = twins + fitting(columns.earlier) or fitting(columns.foreign_beliefs)

    best = _likeliest(guesses, explaining(named) or named, words.OTHER)
    # Player 2 is the opponent only if player 1 is she.
    if best and (own or "second" not in words_in(best)) and not _may_lag_unseen(guesses, best):
        if explaining([best], lag=True) and not explaining([best]):
            doubt = "the outcomes show that it holds the move of the round before"
            guesses.settle("previous_opponent_action", [best], doubt)
        else:
            guesses.settle("opponent_action", [best], "by its name and its values")
    elif not named and len(explaining(twins)) == 1:
        guesses.settle("opponent_action", explaining(twins), "the outcomes depend on it")
    elif not named and pair and (is_named_pair or (is_telling and not (twins or columns.earlier))):
        guesses.settle("pair", pair, "it joins two subjects in each round")
    elif not named and not rivals and previous and _lags_by_one(previous):
        doubt = "it holds the move of the round before, not of this one"
        guesses.settle("previous_opponent_action", [previous], doubt)
    elif not named and _is_the_only_way(guesses, last_resort, columns) and not pair:
        guesses.settle("opponent_action", last_resort, "no other column has the same moves")
    else:
        question = "which column holds the other's move (or use pair or previous_opponent_action)"
        guesses.leave_open("opponent_action", question, named or last_resort)


def _may_lag_unseen(guesses: Guesses, heading: str) -> bool:
    """Without a design, its empty cells cannot be shown to be other than the first rounds."""
    has_design = "subject" in guesses.columns and "round" not in guesses.questions
    is_hers_filled = np.all([guesses.filled(own) for own in guesses.of("action")], axis=0)
    return not has_design and (is_hers_filled & ~guesses.filled(heading)).mean() > 0.005


def _moves(guesses: Guesses, heading: str, lag: bool = False) -> np.ndarray:
    cells = np.asarray(guesses.frame[heading])
    return np.append(cells, "")[next_rows(guesses)] if lag else cells


def _is_the_only_way(guesses: Guesses, pool: list[str], columns: _Candidates) -> bool:
    # Without a design, neither a lag nor a column of pairs can be ruled out.
    has_design = not guesses.questions.keys() & {"subject", "round", "block"}
    if not has_design or len(pool) != 1 or pool[0] in columns.earlier:
        return False
    # An outcome would have followed from it.
    return not outcomes_of(
        guesses, _moves(guesses, guesses.of("action")[0]), _moves(guesses, pool[0])
    )


def _lags_by_one(heading: str) -> bool:
    return not re.search(r"(?<!p)(?<!player)[2-9]", re.sub(r"\{\w+\}", "", heading.casefold()))
