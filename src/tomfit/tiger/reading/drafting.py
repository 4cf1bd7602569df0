"""Guess the columns and the words of a table of the Tiger Task."""

import re

from tomfit.data.drafting.draft import Draft
from tomfit.data.drafting.guesses import Guesses, own_key
from tomfit.data.drafting.headings import words_in
from tomfit.data.drafting.sample import Sample
from tomfit.settings.open_choices import OPEN
from tomfit.tiger.rules import ACTIONS, LONE, SOUNDS

# Tried in this order, on the words of a heading. Narrower patterns come first.
_HEADINGS = {
    "timed_out": r"timed? ?out|forced action",
    "prediction": r"^(?!.*(partner|other)).*predict",
    "partner_action": r"^(?!.*predict)(?=.*(partner|other)).*(action|choice)",
    "action": r"^(?!.*(partner|other)).*(action|choice|decision|response)",
    "growl": r"growl",
    "creak": r"cre[ae]k",
    "tiger": r"tiger",
    "context": r"context|setting|condition|treatment",
    "pair": r"pair|dyad|team",
    "subject": r"subject|participant|player|\b(sub|id|pp)\b",
    "block": r"block|session|\brun\b",
    "round": r"round|step|trial",
}
_ABOUT_ANOTHER = {"rt", "time", "correct", "onset", "previous"}
_MEANINGS = {
    "actions": (
        ("action", "partner_action", "prediction"),
        dict(
            zip(
                ACTIONS,
                ("ol|(open.?)?left", "l|listen|wait|hint", "or|(open.?)?right"),
                strict=True,
            )
        ),
    ),
    "sounds": (
        ("growl", "creak", "tiger"),
        dict(zip(SOUNDS, ("[gct]?l|.*left", "[gct]?r|.*right", "s|silen.*|none"), strict=True)),
    ),
    "contexts": (
        ("context",),
        {"cooperative": "coop.*|friend", "competitive": "comp.*|enemy", LONE: "alone|single|solo"},
    ),
}


def draft_tiger_task(sample: Sample, data: dict[str, object]) -> Draft | None:
    if not any("growl" in words_in(heading) for heading in sample.frame):
        return None
    guesses = Guesses(sample.frame)
    doubts = {"game": "by its growls; see tiger.rules and tiger.payoffs"}
    draft = Draft(data, "tiger", guesses, doubts)
    guesses.columns |= {
        own_key(heading): [heading] for heading in guesses.frame if own_key(heading) in _HEADINGS
    }
    for key, pattern in _HEADINGS.items():
        fitting = [
            heading
            for heading in guesses.unused
            if re.search(pattern, re.sub(r"[\W_]+", " ", heading).casefold())
            if key == "timed_out" or not words_in(heading) & _ABOUT_ANOTHER
        ]
        if key in guesses.columns:
            continue
        if all(guesses.are_equivalent([heading], fitting[:1]) for heading in fitting):
            guesses.settle(key, fitting[:1], "by its name")
        else:
            guesses.leave_open(key, f"which holds the {key.replace('_', ' ')}", fitting)
    data["columns"] = {key: guesses.columns[key][0] for key in guesses.doubts} | dict.fromkeys(
        guesses.questions, OPEN
    )
    unfound = {"subject", "block"} - {*guesses.columns, *guesses.questions}
    marks = [f"{{{key}}}" for key in unfound]
    data["path"] = sample.paths_with({mark: mark for mark in marks if mark in guesses.frame})
    for setting, (keys, patterns) in _MEANINGS.items():
        words = {
            word
            for key in keys
            for heading in guesses.columns.get(key, [])
            for word in guesses.values(heading)
        }
        meanings = {
            word: name
            for word in sorted(words)
            for name, pattern in patterns.items()
            if re.fullmatch(pattern, word)
        }
        if any(word != name for word, name in meanings.items()):
            draft.guess(setting, meanings, "your word: the task's")
    if "context" not in guesses.columns | guesses.questions and "creak" in guesses.columns:
        draft.guess("context", OPEN, "cooperative or competitive?")
    return draft
