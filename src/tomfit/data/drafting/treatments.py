"""Sort the columns that divide a study into those of the subject, group, condition and block."""

from collections.abc import Set

import numpy as np

from tomfit.data.drafting import headings as words
from tomfit.data.drafting.candidates import IN_FILE_NAMES
from tomfit.data.drafting.draft import inline
from tomfit.data.drafting.guesses import Guesses
from tomfit.data.drafting.headings import KNOWN, unknown_words, words_in
from tomfit.data.drafting.pairing import is_place_in_pair, next_rows, pair_columns, partners

_MOST_LEVELS = 12
_MOVES = ("action", "opponent_action")
_LEAST_STRETCH = 1.5
_WITHIN_SUBJECTS = words.BLOCK | words.MATCH | words.CONDITION | words.SETTING | words.OTHER
_WITHIN_SUBJECTS |= words.ROUND | words.ROLE | words.PAIR
_PLAIN = words.NUMBER | words.IDENTIFIER | words.FILLER


def join_sessions(guesses: Guesses) -> None:
    """Where subjects are numbered anew in each session or site, that is part of their name."""
    subject = guesses.of("subject")
    for heading in guesses.of("block") if subject else []:
        are_others = _are_other_people(guesses, subject, heading)
        if are_others:
            guesses.columns["block"].remove(heading)
            doubt = "subjects are numbered anew in each"
            guesses.settle("subject", [heading, *guesses.of("subject")], doubt)
        elif are_others is None:
            each, remedy = heading, f"write {inline([heading, *subject])}"
            if heading == IN_FILE_NAMES:
                each, remedy = "file", "also change {block} in the path to {subject}"
            question = f"{inline(subject[0])}; but if each {each} has other people, {remedy}"
            guesses.leave_open("subject", question)
            blocks = guesses.of("block")
            guesses.leave_open("block", "null, or those that mark one person's blocks", blocks)
            if words_in(heading) & words.CONDITION:
                question = (
                    f"{heading}, if the same people return; otherwise null, and it is the group"
                )
                guesses.leave_open("condition", question)
            # The design holds either way, and tells the other columns.
            guesses.columns |= {"subject": subject, "block": blocks}
            return


def _are_other_people(guesses: Guesses, subject: list[str], heading: str) -> bool | None:
    """Say whether equal names in different levels of a column are different people, if known."""
    found, ids = words_in(heading), guesses.values(subject[0])
    if "ztree" in found:
        return "session" in found
    told = _told_by_age_or_sex(guesses, subject, heading)
    if told in ("same", "others"):
        return told == "others"
    # Player 1 and player 2.
    are_seats = ids <= {"0", "1", "2", "a", "b"} and not words_in(subject[0]) & words.SUBJECT
    if found & (words.SITE | words.GROUP) or (are_seats and found & words.PAIR):
        return True
    is_within = found & _WITHIN_SUBJECTS and not found & {"session", "treatment"}
    is_counted = ids <= set(map(str, range(2 * len(ids) + 1)))
    is_open = (is_counted and not is_within) or (are_seats and "block" not in found)
    return None if told == "aged" or (is_open and len(ids) > 1) else False


def _told_by_age_or_sex(guesses: Guesses, subject: list[str], heading: str) -> str | None:
    """Return "others", "same", or "aged" where the same people may have grown older."""
    verdicts = set()
    for personal in guesses.named(words.PERSONAL, but_not=words.OTHER | words.GROUP):
        if guesses.varies_within(personal, [*subject, heading]):
            continue
        if guesses.varies_within(personal, subject):
            verdicts.add("aged" if "age" in words_in(personal) else "others")
        elif len(guesses.values(personal)) > 2:
            verdicts.add("same")
    return next((verdict for verdict in ("others", "aged", "same") if verdict in verdicts), None)


def guess_stretches(guesses: Guesses) -> None:
    """Find blocks through which the rounds count on, and the condition."""
    if "subject" in guesses.columns:
        if "block" not in guesses.questions:
            _add_named_blocks(guesses)
        if "condition" not in guesses.questions:
            _guess_condition(guesses)
        return
    for key, hints in [
        ("condition", words.CONDITION),
        ("group", words.GROUP),
        ("block", words.BLOCK),
    ]:
        if found := _named(guesses, hints):
            guesses.leave_open(key, f"null, or the column of the {key}", found)


def guess_group(guesses: Guesses) -> None:
    subject = guesses.of("subject")
    between = [
        heading
        for heading in [
            *_named(guesses, words.GROUP, also={"age"}),
            *_named(guesses, words.CONDITION),
        ]
        if subject and not guesses.varies_within(heading, subject)
        if heading not in guesses.of("pair") and not _joins_partners(guesses, heading)
    ]
    if (
        "opponent_action" in guesses.questions
        and pair_columns(guesses)[0][-1:] == between[:1] != []
    ):
        guesses.leave_open("group", "null if it names the pair, or else", between)
    elif between and all(guesses.are_equivalent([name], between[:1]) for name in between):
        guesses.settle("group", between[:1], "it differs only between subjects")
    elif between:
        guesses.leave_open("group", "which groups are to be compared", [*between, "null"])


def _joins_partners(guesses: Guesses, heading: str) -> bool:
    """Say whether the two subjects of each level have each other's moves as the opponent's."""
    if not {"action", "opponent_action"} <= set(guesses.columns):
        return False
    rows = partners(guesses, [heading])
    own, other = (np.asarray(guesses.frame[guesses.of(key)[0]]) for key in _MOVES)
    return (rows >= 0).mean() > 0.5 and (own[rows] == other)[rows >= 0].mean() > 0.95


def _guess_condition(guesses: Guesses) -> None:
    subject, block = guesses.of("subject"), guesses.of("block")
    named = [
        name for name in _named(guesses, words.CONDITION) if guesses.varies_within(name, subject)
    ]
    hints = words.SETTING | words.OTHER
    settings = [
        heading
        for heading in _named(guesses, hints, also={"type", "strategy"})
        if not unknown_words(heading) and guesses.varies_within(heading, subject)
        if words_in(heading).isdisjoint(words.IDENTIFIER | {"partner", "other"})
        if _is_steady(guesses, heading)
    ]
    # The kind of opponent is the usual condition. A stage is one if rounds restart with it.
    opponents = [heading for heading in settings if words_in(heading) & words.OTHER]
    needed = [
        heading
        for heading in settings
        if heading in block or words_in(heading) & {"context", "framing"}
    ]
    steady = [heading for heading in named if _is_steady(guesses, heading)]
    named = [heading for heading in named if not unknown_words(heading)]
    if named and not steady:
        question = "it changes from round to round. Write null, unless each has its own history"
        guesses.leave_open("condition", question, named)
    elif chosen := steady or opponents[:1] or needed[:1]:
        guesses.settle("condition", chosen, "each is fitted apart; or list it under block")
        guesses.columns["block"] = [heading for heading in block if heading not in chosen]
    elif within := [name for name in settings if guesses.varies_within(name, subject + block)]:
        question = "write null if play went on as it changed; otherwise each is fitted apart"
        guesses.leave_open("condition", question, within)


def _named(guesses: Guesses, hints: set[str], also: Set[str] = frozenset()) -> list[str]:
    """Return the columns of a few levels whose headings say this, and no other known thing."""
    return [
        heading
        for heading in [*guesses.unused, *guesses.of("block", "subject")]
        if words_in(heading) & hints and words_in(heading) & KNOWN <= hints | _PLAIN | also
        if _has_levels(guesses, heading) and not is_place_in_pair(heading)
    ]


def _has_levels(guesses: Guesses, heading: str) -> bool:
    return 2 <= len(guesses.values(heading)) <= _MOST_LEVELS


def _is_steady(guesses: Guesses, heading: str) -> bool:
    """Say whether a column keeps each value through one stretch of consecutive rounds."""
    subject, block = guesses.of("subject"), guesses.of("condition", "block")
    if not guesses.varies_within(heading, subject + block) or heading in block:
        return True
    codes, following = guesses.groups([*subject, *block, heading]), next_rows(guesses)
    goes_on = following >= 0
    changes = (codes[following] != codes)[goes_on].sum()
    stretches = codes.max() - guesses.groups(subject + block).max()
    return changes <= stretches and changes <= goes_on.sum() / _LEAST_STRETCH


def _add_named_blocks(guesses: Guesses) -> None:
    hints = words.BLOCK | {"match", "game"}
    candidates = guesses.named(hints, but_not=KNOWN - hints - _PLAIN)
    for heading in [*(["{block}"] if "{block}" in guesses.frame else []), *candidates]:
        known = guesses.of("subject", "condition", "block")
        is_telling = not unknown_words(heading) and heading not in known
        if is_telling and guesses.varies_within(heading, known) and _is_steady(guesses, heading):
            doubt = "learning restarts when it changes; if it marks only a pause, take it out"
            guesses.settle("block", [*guesses.of("block"), heading], doubt)
        elif is_telling and "round" in guesses.questions and guesses.varies_within(heading, known):
            # Without rounds, rows that are out of order hide its stretches.
            guesses.questions["block"] = f"{heading}, if learning restarts with it; or null"
            return
