"""Random simulated studies in random layouts, with distracting columns and the truth about them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

HEADINGS = {
    "subject": "subject participant subj_id pp_nr participant_code id sub worker_id own_code",
    "round": "round trial period trial_num round_no tick step rnd trials.thisN",
    "block": "block run supergame match game blk block_nr part",
    "action": "action choice player_choice own_move resp my_dec my_action strategy key_resp.keys",
    "opponent_action": "opp_choice bot_move computer_action other_choice partner_resp cpu_choice",
    "previous_opponent_action": "last_other opp_prev_choice lag_bot_move other_choice",
    "pair": "pair dyad pair_id team group",
    "role": "role player_role",
    "condition": "condition cond",
    "group": "diagnosis treatment arm",
    "payoff": "payoff points reward my_score",
}
MEANINGLESS = ["v1", "zq", "colx", "foo", "var_b", "xk", "q9", "ab", "item", "misc", "aux", "wz"]
WORDS = {
    2: [("0", "1"), ("left", "right"), ("c", "d"), ("1", "2"), ("A", "B"), ("-1", "1")],
    3: [("fire", "water", "grass"), ("1", "2", "3"), ("r", "p", "s"), ("x", "y", "z")],
}
GAMES = {
    "pennies": ([[1, -1], [-1, 1]], [[-1, 1], [1, -1]]),
    "coordination": ([[1, 0], [0, 1]],) * 2,
    "dilemma": ([[3, 0], [5, 1]],) * 2,
    "chicken": ([[3, 1], [4, 0]],) * 2,
    "cycle": ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]],) * 2,
}


@dataclass
class RandomStudy:
    table: pd.DataFrame
    # By tomfit's name, the table's heading.
    truth: dict
    # The keys whose headings say what they are.
    telling: set
    # By the true role: her payoff for each pair of the table's words.
    payoffs: list
    # Each row's role, 0 or 1.
    roles: np.ndarray


def random_study(seed):
    random = np.random.default_rng(seed)

    def pick(options):
        return options[random.integers(len(options))]

    game = pick([*GAMES])
    tables = np.array(GAMES[game])
    layout = pick(["opponent_action", "opponent_action", "pair", "previous_opponent_action"])
    words = random.permutation(pick(WORDS[tables.shape[1]]))
    if set(words) == {*"rps"}:
        words = np.array([*"rps"])
    rounds = _rounds(random, pick, layout, len(words), has_roles=game == "pennies")
    own, other, roles = (rounds.pop(key).to_numpy() for key in ("own", "other", "seat"))
    columns = dict(rounds.items())
    columns["action"] = pd.Series(words[own]).mask(random.random(len(own)) < pick([0, 0.03]))
    if layout == "opponent_action":
        columns[layout] = words[other]
    elif layout == "previous_opponent_action":
        columns[layout] = pd.Series(words[other]).groupby(_blocks(rounds)).shift()
    if game == "pennies":
        columns["role"] = np.array(pick([("matcher", "mismatcher"), ("1", "2"), ("B", "A")]))[roles]
    if random.random() < 0.6:
        columns["payoff"] = tables[roles, own, other] * pick([1, 10])

    style = pick([str, str.upper, _camel, lambda name: name.replace("_", "")])
    spare = [*random.permutation(MEANINGLESS)]
    truth = {key: style(pick(HEADINGS[key].split())) for key in columns}
    telling = {key for key in columns if random.random() > 0.08}
    truth |= {key: str(spare.pop()) for key in columns if key not in telling}
    table = pd.DataFrame({truth[key]: np.asarray(cells) for key, cells in columns.items()})
    distractors = _distractors(random, rounds, words[own], words, tables[roles, own, other])
    for name in random.choice([*distractors], 6, replace=False):
        table[style(str(name))] = np.asarray(distractors[name])
    table["true role"] = roles
    order = pick(["played", "played", "by round", "shuffled"])
    if order == "by round":
        keys = [truth[key] for key in ("condition", "block", "round") if key in truth]
        table = table.sort_values(keys, kind="stable")
    elif order == "shuffled":
        table = table.sample(frac=1, random_state=seed)
    roles = table.pop("true role").to_numpy()
    payoffs = [pd.DataFrame(side, words, words) for side in tables]
    return RandomStudy(table[random.permutation(table.columns)], truth, telling, payoffs, roles)


def _camel(name):
    return "".join(part.capitalize() for part in name.split("_"))


def _blocks(rounds):
    return [rounds[key] for key in ("subject", "condition", "block") if key in rounds]


def _rounds(random, pick, layout, actions, has_roles):
    """Return a row for each subject and round, in playing order, with the moves as numbers."""
    blocks, conditions = pick([1, 1, 3, 4, 25]), pick([1, 1, 1, 2])
    has_groups, first = random.random() < 0.3, pick([0, 1])
    names = pick(["s{:02}", "{}", "10{}", "x{}k"])
    rows = []
    for pair in range(pick([2, 3, 5])):
        for condition in range(conditions):
            for block in range(blocks):
                length = random.geometric(0.3) if blocks > 10 else 12
                moves = random.integers(actions, size=(2, 2, length))
                for side in (0, 1):
                    own, other = moves[0][:: 1 - 2 * side] if layout == "pair" else moves[side]
                    rows += [
                        {
                            "subject": names.format(2 * pair + side + 1),
                            "pair": pair + 1,
                            "group": ["young", "old"][pair % 2],
                            "condition": ["social", "solo"][condition],
                            "block": block + 1,
                            "round": step + first,
                            "own": own[step],
                            "other": other[step],
                            "seat": (side + block) % 2 if has_roles else 0,
                        }
                        for step in range(length)
                    ]
    needed = {"pair": layout == "pair", "group": has_groups, "block": blocks > 1}
    needed["condition"] = conditions > 1
    frame = pd.DataFrame(rows).sort_values("subject", kind="stable", ignore_index=True)
    return frame.drop(columns=[key for key, is_needed in needed.items() if not is_needed])


def _distractors(random, rounds, own, words, payoffs):
    count, people = len(rounds), pd.factorize(rounds["subject"])[0]
    return {
        "rt": random.gamma(4, 0.2, count).round(3),
        "choice_rt": random.integers(300, 320, count),
        "age": random.integers(18, 40, people.max() + 1)[people],
        "gender": random.choice(["f", "m"], people.max() + 1)[people],
        "row_index": np.arange(count),
        "last_choice": pd.Series(own).groupby(_blocks(rounds)).shift(),
        "prediction": random.choice(words, count),
        "predicted_opp_choice": random.choice(words, count),
        "stimulus_side": random.choice(["left", "right"], count),
        "cue": random.choice(words, count),
        "total_score": pd.Series(payoffs).groupby(people).cumsum(),
        "confidence": random.integers(1, 6, count),
        "correct": random.integers(2, size=count),
        "trial_type": "button",
        "experimenter_id": "kim",
        "opponent_id": 100 + people,
        "rounds_left": rounds.groupby(_blocks(rounds)).cumcount(ascending=False),
        "stim_id": random.integers(1, 9, count),
        "response_count": random.integers(1, 3, count),
    }
