"""Draft the config of a matrix game: first its rows, then its columns, then the game."""

import numpy as np

from tomfit.data.drafting import headings as words
from tomfit.data.drafting.candidates import IN_FILE_NAMES, likeliest_subject
from tomfit.data.drafting.design import guess_design
from tomfit.data.drafting.draft import Draft, inline
from tomfit.data.drafting.filters import kinds_of_play, practice_marks, witness_of_play
from tomfit.data.drafting.games import guess_game
from tomfit.data.drafting.guesses import Guesses, is_placeholder, own_key
from tomfit.data.drafting.headings import words_in
from tomfit.data.drafting.moves import guess_moves
from tomfit.data.drafting.play import guess_role, play_in
from tomfit.data.drafting.sample import Sample
from tomfit.data.drafting.treatments import guess_group, guess_stretches, join_sessions
from tomfit.data.section import ROUND, Columns
from tomfit.settings.open_choices import OPEN

_MOST_PRACTICE = 0.4
_OPTIONAL = ("pair", "role", "block", "condition", "group")
_READ_BY_DEFAULT = ("subject", "round", "action", "opponent_action", *_OPTIONAL)


def draft_matrix_game(sample: Sample, data: dict[str, object]) -> Draft:
    guesses = Guesses(sample.frame)
    draft = Draft(data | {"columns": {}}, OPEN, guesses)
    draft.doubts["game"] = "which game was played? See docs/games.md"
    if IN_FILE_NAMES in sample.frame and sample.pattern is None:
        guesses.settle("subject", [IN_FILE_NAMES], "the user wrote it in the path")
    _guess_rounds(draft, sample)
    join_sessions(guesses)
    guess_stretches(guesses)
    guess_moves(guesses)
    guess_group(guesses)
    play = play_in(guesses)
    possible_roles = [] if "role" in guesses.columns else guess_role(guesses, play)
    if play:
        if play.missed:
            draft.guess("missing", sorted(play.missed), "these look like marks of a missed move")
        guess_game(draft, play, possible_roles)
    _separate_roles(guesses, is_game_known=draft.game != OPEN)
    _guess_block_order(guesses)
    draft.data["columns"] = _columns(guesses)
    draft.can_fit_opponent = "pair" not in guesses.columns
    draft.data["path"] = sample.paths_with(_in_file_names(guesses))
    return draft


def _guess_rounds(draft: Draft, sample: Sample) -> None:
    """Keep the rows that are rounds, and find the columns that order them."""
    guesses = draft.guesses

    def keep(rows: np.ndarray) -> None:
        guesses.frame = guesses.frame[rows]

    witness = witness_of_play(guesses)
    # z-Tree's quiz, say, lacks the game's columns.
    if witness and ROUND not in witness:
        keep(np.array([witness in header for header in sample.headers]))
    for heading, marks in practice_marks(guesses, likeliest_subject(guesses)).items():
        name = heading.strip("{}") if is_placeholder(heading) else heading
        is_marked = guesses.frame[heading].isin(marks)
        if is_marked.mean() < _MOST_PRACTICE:
            draft.guess("drop", {name: marks}, "these look like practice rounds")
        else:
            question = f"{inline({name: marks})} if these many rounds are practice, and else {{}}"
            draft.guess("drop", OPEN, question)
        keep(~is_marked)

    def played() -> np.ndarray:
        return guesses.filled(witness) if witness else np.ones(len(guesses.frame), dtype=bool)

    # With a column of moves for each role, each is filled on half of the rounds.
    is_witness = witness and (words_in(witness) & words.OTHER or abs(played().mean() - 0.5) > 0.05)
    if is_witness or "trial_index" in guesses.frame:
        for heading, kinds in kinds_of_play(guesses, played()).items():
            draft.guess("keep", {heading: kinds}, "the other rows hold no round")
            keep(guesses.frame[heading].isin(kinds))
    guess_design(guesses, played())

    for counter in guesses.of("round"):
        unnumbered = played() & ~guesses.filled(counter)
        is_practice = [
            guesses.filled(name)[unnumbered].all() for name in guesses.named(words.PRACTICE)
        ]
        if unnumbered.any() and any(is_practice) and "drop" not in draft.data:
            draft.guess("drop", {counter: [""]}, "the rounds without a number look like practice")
        keep(guesses.filled(counter))


def _separate_roles(guesses: Guesses, is_game_known: bool) -> None:
    for role in guesses.of("role") if "subject" in guesses.columns else []:
        if not guesses.varies_within(role, guesses.of("subject", "condition", "block")):
            continue
        block = [*guesses.of("block"), role]
        if "block" in guesses.questions:
            guesses.questions["block"] += f" Roles change, so add {role}."
        elif is_game_known or "role" in words_in(role):
            guesses.settle("block", block, "each role has its own history")
        else:
            without = inline(block[:-1] or None)
            question = f"{inline(block)} if the roles differ; else {without}, and role: null"
            guesses.questions["block"] = question


def _guess_block_order(guesses: Guesses) -> None:
    """Take a column that bears tomfit's name, if it has a number of its own for each block."""
    unit, block = guesses.of("subject", "condition"), guesses.of("block")
    for heading in guesses.unused if "subject" in guesses.columns else []:
        if (
            own_key(heading) == "block_order"
            and all(map(str.isdecimal, guesses.frame[heading].unique()))
            and guesses.varies_within(heading, unit)
            and guesses.are_equivalent([*unit, heading], unit + block)
        ):
            guesses.settle("block_order", [heading], "it gives the order in which she played them")


def _in_file_names(guesses: Guesses) -> dict[str, str]:
    """Say what the parts of the files' names that vary turned out to be."""
    labels = {}
    for mark in (IN_FILE_NAMES, "{block}", "{condition}"):
        for key in ("subject", "block", "condition"):
            if mark in guesses.of(key):
                labels[mark] = f"{{{key}}}"
    return labels


def _columns(guesses: Guesses) -> dict[str, object]:
    """Return what the config has to say of the columns: some bear tomfit's names already."""
    by_default = {own_key(heading): heading for heading in guesses.frame}
    columns: dict[str, object] = {}
    for key in Columns.model_fields:
        found = guesses.of(key)
        headings = [heading for heading in found if not is_placeholder(heading)]
        goes_without_saying = found == [by_default.get(key)] and key in _READ_BY_DEFAULT
        if key in guesses.questions:
            columns[key] = OPEN
        elif key == "action" and guesses.roles_of_actions:
            columns[key] = dict(zip(guesses.roles_of_actions, headings, strict=True))
        elif headings and (not goes_without_saying or "runner-up" in guesses.doubts[key]):
            columns[key] = headings[0] if len(headings) == 1 else headings
        elif key == "round" and not found:
            columns[key] = None
        elif key in by_default and not headings and _would_mislead(guesses, key, by_default[key]):
            columns[key] = None
            guesses.doubts[key] = "the column of this name is not needed, or means another thing"
    return columns


def _would_mislead(guesses: Guesses, key: str, heading: str) -> bool:
    """Say whether a column that was not chosen must be shut out, or be read for its name."""
    if key not in _OPTIONAL:
        return False
    if key == "pair":
        return "opponent_action" not in guesses.columns | guesses.questions
    coarser = guesses.of("subject", "condition") if key == "block" else []
    has_gaps = not guesses.filled(heading).all()
    return key == "role" or has_gaps or guesses.varies_within(heading, coarser)
