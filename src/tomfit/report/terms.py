"""Explain each technical term where it first stands in the page.

Where that is depends on the analyses that ran and on their results, so no template can know it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from tomfit.strategies.strategy import Strategy


class Term(NamedTuple):
    name: str
    # A term that it uses is explained with it, if that one comes later in the list.
    meaning: str
    # A regular expression, where the name alone would miss it or find too much.
    pattern: str = ""


TERMS = [
    Term(
        "Strategy",
        "a rule for choosing moves. The fitted ones are those that were compared with the moves",
        "strateg(y|ies)",
    ),
    Term("Theory of mind", "reasoning about what the other player believes and will therefore do"),
    Term(
        "Order",
        "the depth of that reasoning. At order 1 she asks what the other has learned about her; at "
        "order 2 she allows for the other doing so too, and so on",
        r"of order \d+",
    ),
    Term(
        "90% interval",
        "the range that holds the true value with a probability of 90%, if the model is right",
        r"90% intervals?|\(90%",
    ),
    Term(
        "95% interval",
        "the range in which the true value lies with 95% confidence, if the model is right",
        r"95% intervals?|\(95%(?=:)",
    ),
    Term(
        "Allowing for habits",
        "habits without theory of mind, such as avoiding one's own last moves, were fitted beside "
        "the strategies, so that those who follow them are not credited with it",
    ),
    Term("Growl", "a sound that hints at which door hides the tiger", "growls?"),
    Term("Creak", "a sound that hints at what the partner did", "creaks?"),
    Term("Power", "the share of studies that would find what is really there", r"power of \d+"),
    Term("False alarm", "finding what is not there", "false alarms?"),
    Term(
        "Parameter",
        "a number that tunes a strategy to one player, such as how fast she learns",
        "parameters?",
    ),
    Term("Learning speed", "the weight that she gives the latest round", "learning[_ ]speed"),
    Term("Temperature", "how noisy her choices are. Near 0 she takes the move that seems best"),
    Term(
        "Set of players",
        "the subjects, or the opponents, of one group in one condition",
        "sets? of players",
    ),
    Term(
        "Prevalence",
        "the estimated share who use a strategy, among all people like these players",
    ),
    Term("Family", "strategies of one kind, counted together", "famil(y|ies)"),
    Term(
        "Challenger",
        "a habit without theory of mind, fitted as a check on the strategies",
        "challengers?",
    ),
    Term("Prior", "what is taken to be plausible before any move is seen", "priors?(?! count)"),
    Term(
        "Prior count",
        "how strongly the shares are pulled towards being equal, in imaginary players for each",
        "prior counts?",
    ),
    Term("Posterior", "what is plausible once the moves have been seen", "posteriors?"),
    Term(
        "Evidence",
        "how probable a player's moves are under a strategy, averaged over its parameters",
    ),
    Term(
        "Nats",
        "the scale of evidence, a natural logarithm. A lead of 1.1 nats makes the moves 3 times "
        "as probable",
        "nats?",
    ),
    Term("Tolerance", "the numerical error that is allowed in the evidence"),
    Term(
        "Bayes factor",
        "how many times as probable the moves are under one account as under another. From 1/3 "
        "to 3 it is too weak to choose by, and so is its logarithm from -1.1 to 1.1",
        "Bayes factors?",
    ),
    Term("Omnibus risk", "the probability that all are in fact equally common"),
    Term("Exceedance", "the probability of being the most common"),
    Term(
        "Protected exceedance",
        "the probability of being the most common, allowing for the risk that all are equally "
        "common",
    ),
    Term(
        "Persistence",
        "the share who hold on to their strategy from one condition to another. Others may come "
        "to the same one by chance",
    ),
    Term(
        "Log-odds",
        "a scale for shares. Adding 1 takes 50% to 73%, and 73% to 88%",
    ),
    Term(
        "Recovery",
        "simulating players of known strategies, and seeing whether the fit finds those again",
    ),
    Term(
        "Converged",
        "a computation has converged when running it for longer would hardly change its result",
        "converged?",
    ),
    Term("Monte Carlo error", "the error that comes from computing with random draws"),
    Term(
        "LOOIC",
        "a score of how well a model predicts each choice from all the others. Lower is better",
    ),
    Term("Pareto k", "it is high for a choice whose part in the LOOIC is unreliable"),
    Term("R-hat", "it is near 1 when separate runs of the sampler agree"),
    Term(
        "Effective sample size",
        "how many independent draws the sampler's draws are worth (ESS)",
        "effective sample sizes?|(?:bulk|tail) ESS",
    ),
    Term("Divergence", "a step at which the sampler failed", "divergences?"),
    Term("SE", "the standard error", r"(?<=\()SE"),
    Term("Logit", "the logarithm of the odds of a choice", "logits?"),
]

# A note can follow the end of a block. The rest are the edges of a fold, and of the answer.
_EDGES = re.compile(r"(</p>|</ul>|</table></div>|</?details\b[^>]*>|</?section\b[^>]*>)")
_NOT_PROSE = re.compile(r"<(code|figcaption|nav)\b.*?</\1>|<[^>]*>", re.DOTALL)


def with_terms_explained(
    body: Markup, strategies: Iterable[Strategy], labels: Iterable[str] = ()
) -> Markup:
    """Put a note after each block in which a term, or a strategy's name, first stands.

    A note inside a fold may stay unseen, so it counts only until that fold ends. A `section` is
    never broken into: its note follows it. The user's `labels` are never taken for terms.
    """
    meanings = {strategy.name: strategy.meaning for strategy in strategies if strategy.meaning}
    # As a name, "bayes" is not the start of "Bayes factor", nor is "rule" that of "rule out".
    names = [
        Term(name, meaning, rf"(?-i:{re.escape(name)})(?! out\b)")
        for name, meaning in meanings.items()
    ]
    terms = [*names, *TERMS]
    # Such as a group "recovery", or a covariate "family income".
    misleading = [label for label in {*labels} if any(_is_in(label, term) for term in TERMS)]
    explained: list[set[Term]] = [set()]
    pieces, unread, is_in_section = [], "", False
    for piece in _EDGES.split(str(body)):
        pieces.append(piece)
        unread += piece
        if piece.startswith("<details"):
            explained.append(set(explained[-1]))
        elif piece == "</details>":
            explained.pop()
        elif piece.startswith("<section"):
            is_in_section = True
        elif piece == "</section>" or (_EDGES.fullmatch(piece) and not is_in_section):
            pieces.append(_note(_prose(unread, misleading), terms, explained[-1]))
            unread, is_in_section = "", False
    return Markup("".join(pieces))


def _prose(block: str, labels: list[str]) -> str:
    text = Markup(_NOT_PROSE.sub(" ", block)).unescape()
    for label in sorted(labels, key=lambda label: (-len(label), label)):
        text = re.sub(rf"(?<!\w){re.escape(label)}(?!\w)", " ", text)
    return text


def _is_in(text: str, term: Term) -> bool:
    pattern = rf"(?<!\w)({term.pattern or re.escape(term.name)})(?!\w)"
    return bool(re.search(pattern, text, re.IGNORECASE))


def _note(text: str, terms: list[Term], explained: set[Term]) -> Markup:
    lines = []
    for term in terms:
        if term in explained or not _is_in(text, term):
            continue
        explained.add(term)
        if term.meaning not in text:
            lines.append(Markup("<dfn>{}</dfn>: {}.").format(term.name, term.meaning))
            text += f" {term.meaning}"
    if not lines:
        return Markup()
    return Markup('\n<p class="terms">{}</p>').format(Markup("<br>").join(lines))
