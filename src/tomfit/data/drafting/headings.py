"""What a heading says, as people write it: run together, abbreviated or in any case."""

import re
from functools import cache

from tomfit.games.labels import as_seen

SUBJECT = {"subject", "participant", "person", "respondent", "volunteer", "worker", "user", "child"}
IDENTIFIER = {"id", "code", "name", "label"}
NUMBER = {"number", "index", "count", "this"}
ROUND = {"round", "trial", "period", "step", "tick", "turn", "iteration"}
BLOCK = {"block", "run", "session", "supergame", "part", "sequence"}
# A block, a round or a pair, depending on the lab.
MATCH = {"match", "game", "stage", "episode", "repetition", "interaction"}
SITE = {"site", "lab", "room", "school", "ztree"}
PAIR = {"pair", "dyad", "couple", "team"}
GROUP = {"group", "arm", "diagnosis", "cohort"}
CONDITION = {"condition", "treatment", "drug"}
# These may be conditions.
SETTING = {"level", "stage", "opponent", "task", "context", "phase", "framing"}
MOVE = {"action", "choice", "decision", "move", "response", "strategy", "key", "play", "hand"}
MOVE |= {"cooperate", "defect", "contribution"}
OWN = {"own", "self", "my", "human", "player", "you", "first", *SUBJECT}
OTHER = {"opponent", "other", "partner", "computer", "bot", "their", "rival", "second"}
PREVIOUS = {"previous", "last", "lag"}
ROLE = {"role", "side", "type", "position"}
PAYOFF = {"payoff", "reward", "points", "score", "earnings", "profit", "gain", "money"}
OUTCOME = {"outcome", "result", "feedback", "winner", "win"}
TIME = {"time", "rt", "onset", "duration", "elapsed", "started", "stopped", "date"}
BELIEF = {"prediction", "belief", "guess", "expected"}
PERSONAL = {"age", "sex", "gender"}
PRACTICE = {"practice"}
# What is computed from a move or a round, rather than the thing itself.
DERIVED = {
    *("correct", "confidence", "rating", "total", "mean", "rate", "probability", "history"),
    *("switch", "stay", "repeat", "same", "next", "optimal", "remaining", "timeout", "is"),
    *("model", "simulated", "best"),
}
IN_MOST_HEADERS = SUBJECT | IDENTIFIER | ROUND | BLOCK | MOVE | PAYOFF | PAIR | CONDITION | {"role"}
FILLER = {"in", "of", "the", "within", "current", "subsession", "prolific", "mturk"}
KNOWN = {
    *(SUBJECT | IDENTIFIER | NUMBER | ROUND | BLOCK | MATCH | SITE | PAIR | GROUP | CONDITION),
    *(SETTING | MOVE | OWN | OTHER | PREVIOUS | ROLE | PAYOFF | OUTCOME | TIME | BELIEF),
    *(PERSONAL | PRACTICE | DERIVED | FILLER),
}

_OTHER_FORMS = {
    "subject": "s sub sbj subjs ss pid sid uid vp vpn proband",
    "participant": "pp ppt ppn ppnr pt ptcp ptp",
    "id": "identifier ident",
    "number": "num nr no n nb",
    "index": "idx ix i",
    "count": "counter",
    "round": "rnd rd runde ronde",
    "trial": "trl tr t",
    "period": "prd per",
    "iteration": "it",
    "repetition": "rep",
    "block": "blk bloc",
    "session": "ses visit day wave",
    "supergame": "sg",
    "sequence": "seq",
    "group": "grp",
    "diagnosis": "dx",
    "condition": "cnd",
    "treatment": "trt tx",
    "action": "act",
    "choice": "chosen choose chose ch chc pick picked selection throw",
    "decision": "dec",
    "move": "mv",
    "response": "resp rsp answer",
    "key": "button press",
    "play": "played",
    "cooperate": "coop cooperated cooperation",
    "player": "plyr",
    "my": "mine me",
    "you": "your",
    "first": "p1 player1",
    "second": "p2 player2",
    "opponent": "opp op oppo enemy adversary",
    "other": "oth o",
    "partner": "ptnr coplayer counterpart confederate confed",
    "computer": "comp cpu pc com machine",
    "bot": "ai robot tom",
    "their": "theirs them",
    "previous": "prv prior before",
    "lag": "lagged l",
    "payoff": "pay payout",
    "reward": "rew rwd",
    "points": "point pts",
    "earnings": "earning earned",
    "win": "won",
    "rt": "latency reaction ms seconds",
    "time": "timestamp",
    "duration": "dur",
    "prediction": "predicted predict",
    "correct": "corr accuracy acc",
    "total": "cumulative cum sum tot",
    "mean": "average avg",
    "remaining": "togo",
    "switch": "switched changed",
    "practice": "practise training warmup demo",
}
_PHRASES = {
    r"[tn]( ?- ?| ?minus ?| ?m| )1|l1": "previous",
    r"part\W?id|response\W?id": "participant id",
    r"co\W?player": "partner",
    r"per (round|trial|period)": "",
}
# Two letters or one occur in too many words, such as "notes" and "item". These may begin one.
_SHORT_STARTS = ("my", "pp", "p1", "p2", "ai", "id", "op", "o", "l", "i", "n")
# These are recognised within a longer word too, such as rpschoice.
_UNMISTAKABLE = re.compile("choice|decision|participant|opponent")
_LEAST_ABBREVIATION = 4
_LONGEST_WORD = 40


def _forms() -> dict[str, str]:
    starts: dict[str, set[str]] = {}
    for word in KNOWN:
        for length in range(_LEAST_ABBREVIATION, len(word)):
            starts.setdefault(word[:length], set()).add(word)
    forms = {start: words.pop() for start, words in starts.items() if len(words) == 1}
    forms |= {f"{word}s": word for word in KNOWN if len(word) > 2}
    forms |= {word: word for word in KNOWN}
    return forms | {form: word for word, some in _OTHER_FORMS.items() for form in some.split()}


_FORMS = _forms()


@cache
def words_in(heading: str) -> frozenset[str]:
    """Return a heading's words, the known ones in full.

    >>> sorted(words_in("OppPrevResp")), sorted(words_in("subjid")), sorted(words_in("trial_nr"))
    (['opponent', 'previous', 'response'], ['id', 'subject'], ['number', 'trial'])
    """
    # oTree starts each heading with the app, the round and the table.
    text = re.sub(r"^(.*\{round\}\.|)(player|subsession)\.(?=.)", "", as_seen(heading))
    text = re.sub(r"^.*\{round\}\.(?=group\.)|\{(round|block)\}(?<!^\{block\})", " ", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text).casefold()
    text = re.sub(r"\b(p|player)[\W_]([12])(?!\d)", r"\1\2", text.replace("_", " "))
    for phrase, word in _PHRASES.items():
        text = re.sub(rf"(?<![^\W_])({phrase})(?![^\W_])", word, text)
    tokens = re.findall(r"(?:p|player)[12](?!\d)|[^\W\d]+", text)
    return frozenset(word for token in tokens for word in _meaning(token))


def unknown_words(heading: str) -> frozenset[str]:
    return words_in(heading) - KNOWN


def _meaning(token: str) -> tuple[str, ...]:
    found = _pieces(token) if len(token) <= _LONGEST_WORD else None
    if found is None and (within := _UNMISTAKABLE.search(token)):
        rest = token[: within.start()], token[within.end() :]
        return (within[0], *(word for piece in rest if piece for word in _meaning(piece)))
    return found or (token,)


@cache
def _pieces(text: str) -> tuple[str, ...] | None:
    """Cut text into the fewest known words, if it has no others."""
    if text in _FORMS:
        return (_FORMS[text],)
    cuts = [
        (_FORMS[text[:length]], *rest)
        for length in range(len(text) - 1, 0, -1)
        if text[:length] in _FORMS and (length > 2 or text[:length] in _SHORT_STARTS)
        if (rest := _pieces(text[length:])) and _may_end(text[length:], length)
    ]
    return min(cuts, key=len, default=None)


def _may_end(rest: str, start_length: int) -> bool:
    return len(rest) > 2 or (start_length > 1 and rest in ("id", "no", "nr", "n", "rt"))
