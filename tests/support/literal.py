"""The challengers and rivals read literally, round by round, sharing nothing with tomfit's code."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import numpy as np
from scipy.special import log_softmax, logit, logsumexp

# Places in (her last, the other's last, her last but one, the other's last but one).
CUES = [(0,), (1,), (0, 1), (0, 2), (1, 3), (0, 1, 2), (0, 1, 2, 3)]


def scaled(game, role):
    """Return her payoffs and the other's, each from 0 to 1."""
    (other,) = set(game["payoffs"]) - {role}
    tables = (np.array(game["payoffs"][name], float) for name in (role, other))
    return [(table - table.min()) / (np.ptp(table) or 1) for table in tables]


def blocks_of(trials):
    """Yield each block's role and its rounds, with None for a missed move."""
    for _, block in trials.groupby("block"):
        moves = block[["action", "opponent_action"]].to_numpy(float)
        rounds = [[None if np.isnan(move) else int(move) for move in both] for both in moves]
        yield block["role"].iloc[0], rounds


def renamings(game, role):
    """List every renaming of her actions and the other's that leaves the payoffs unchanged."""
    own, other = scaled(game, role)
    return [
        (hers, theirs)
        for hers, theirs in product(*(permutations(range(size)) for size in own.shape))
        if (own[np.ix_(hers, theirs)] == own).all() and (other[np.ix_(theirs, hers)] == other).all()
    ]


def forms(game, role):
    """Return the renamings to pool over: none, and then all if there are any."""
    every = renamings(game, role)
    return [every[:1], every] if len(every) > 1 else [every]


def _namer(group):
    @cache
    def name(moves, sides):
        """Of all that the moves can be renamed to, the first."""
        return min(
            tuple(renaming[side][move] for move, side in zip(moves, sides, strict=True))
            for renaming in group
        )

    return name


def rule_log_evidence(trials, game):
    """Predict each move from the counts so far, as Polya's urn does. She has only one role."""
    role = trials["role"].iloc[0]
    options, totals = len(game["actions"][role]), []
    for cue, group, prior_count in product(CUES, forms(game, role), (0.25, 1, 4)):
        name, sides = _namer(group), tuple(place % 2 for place in cue)
        seen, total = Counter(), 0.0
        for _, rounds in blocks_of(trials):
            recent = []
            for action, other in rounds:
                if action is not None and len(recent) <= max(cue):
                    total -= np.log(options)
                elif action is not None:
                    moves = tuple(recent[place] for place in cue)
                    cells = [name((*moves, option), (*sides, 0)) for option in range(options)]
                    odds = [prior_count + seen[cell] / cells.count(cell) for cell in cells]
                    total += np.log(odds[action] / sum(odds))
                    seen[cells[action]] += 1
                if None not in (action, other):
                    recent = [action, other, *recent]
        totals.append(total)
    return logsumexp(totals) - np.log(len(totals))


def pattern_log_likelihood(trials, game, cue, pooled, speeds, temperatures):
    """Return speeds x temperatures."""
    total, cue = np.zeros((len(speeds), len(temperatures))), CUES[cue - 1]
    for role, rounds in blocks_of(trials):
        own, _ = scaled(game, role)
        name, others = _namer(forms(game, role)[pooled]), own.shape[1]
        beliefs, last = {}, None
        for action, other in rounds:
            values = np.zeros((len(own), len(speeds)))
            if last:
                moves = tuple(last[place] for place in cue)
                cells = [name((*moves, move), (*cue, 1)) for move in range(others)]
                for cell in cells:
                    beliefs.setdefault(cell, np.full(len(speeds), 1 / others))
                values = own @ np.array([beliefs[cell] for cell in cells])
            if action is not None:
                total += log_softmax(values[:, :, None] / temperatures, axis=0)[action]
            if None not in (action, other):
                for cell in set(cells) if last else ():
                    hit = (cell == cells[other]) / cells.count(cell)
                    beliefs[cell] = (1 - speeds) * beliefs[cell] + speeds * hit
                last = action, other
    return total


def recency_log_likelihood(trials, game, speed, own_weights, reply_weights):
    """Return own weights x reply weights."""
    total = np.zeros((len(own_weights), len(reply_weights)))
    for role, rounds in blocks_of(trials):
        own, _ = scaled(game, role)
        hers, theirs = (np.full(size, 1 / size) for size in own.shape)
        for action, other in rounds:
            if action is not None:
                log_odds = np.multiply.outer(hers, own_weights)[:, :, None]
                log_odds = log_odds + np.multiply.outer(own @ theirs, reply_weights)[:, None]
                total += log_softmax(log_odds, axis=0)[action]
            if None not in (action, other):
                hers = (1 - speed) * hers + speed * np.eye(len(hers))[action]
                theirs = (1 - speed) * theirs + speed * np.eye(len(theirs))[other]
    return total


def influence_log_likelihood(trials, game, eta, kappa, beta_other, temperature):
    total = 0.0
    for role, rounds in blocks_of(trials):
        u, w = scaled(game, role)
        k1, k2, p = w[1, 1] - w[1, 0] - w[0, 1] + w[0, 0], w[1, 0] - w[0, 0], 0.5
        for a, o in rounds:
            if a is not None:
                total += log_softmax(u @ [1 - p, p] / temperature)[a]
            if None not in (a, o):
                q = (beta_other * logit(p) - k2) / k1
                p = np.clip(
                    p + eta * (o - p) + kappa * k1 * p * (1 - p) * (a - q), 1e-15, 1 - 1e-15
                )
    return total
