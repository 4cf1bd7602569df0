"""`tiger.simulate`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from tomfit.api.arguments import Settings, checked_models, whole_number
from tomfit.games.tiger import ACTIONS, LISTEN, SOUNDS, UNKNOWN
from tomfit.play.pairings import Pairings
from tomfit.play.players import draw_players
from tomfit.play.streams import Streams
from tomfit.play.tiger_pairs import play_pairs
from tomfit.play.tiger_record import Record

_WORDS = Record(*map(np.array, (ACTIONS, SOUNDS, SOUNDS, SOUNDS, ACTIONS, ACTIONS)))


def simulate(
    strategy: object,
    partner: object = None,
    rounds: int = 100,
    pairs: int = 15,
    seed: int = 0,
    *,
    context: str = "cooperative",
    parameters: Mapping[str, Any] | None = None,
    partner_parameters: Mapping[str, Any] | None = None,
    blocks: int = 1,
    openings: int | None = None,
    priors: Settings = None,
    tiger: Settings = None,
) -> pd.DataFrame:
    """Return the steps of simulated pairs, with rows for both players.

    The partner follows the same strategy unless another is given. A parameter is one number or one
    for each pair; those not given, the partner's too, are drawn from the priors. A block has
    `rounds` steps, or ends with the step of the pair's last of so many `openings`. `tiger` is the
    config's section of that name. Subjects are named after the context, so that the tables of
    several can be joined. In the context "alone" there are no partners.
    """
    names = [strategy] if partner in (None, strategy) else [strategy, partner]
    models = checked_models(names, game="tiger", priors=priors, tiger=tiger)
    rounds, blocks = whole_number("rounds", rounds), whole_number("blocks", blocks)
    count, game = whole_number("pairs", pairs), models.tiger.game
    role = game.role_index(context)
    hers, his = models.built_strategies[0], models.built_strategies[-1]
    topic = f"{hers.name} with {his.name}, {game.roles[role]}"
    streams = Streams(whole_number("seed", seed, 0), topic, range(count))
    own = draw_players(hers, hers.checked_values(parameters, count), streams, "subject")
    other = draw_players(his, his.checked_values(partner_parameters, count), streams, "opponent")
    alike, length = np.zeros(count, dtype=np.int64), rounds * blocks
    pairings = Pairings([[(role, rounds)] * blocks], alike, alike)
    records = play_pairs(game, own, [other], pairings, streams)

    opened = (records[0].action != LISTEN) | ~np.isin(records[0].partner_action, [LISTEN, UNKNOWN])
    earlier = opened.reshape(-1, rounds).cumsum(axis=1).ravel() - opened
    is_played = earlier < (rounds if openings is None else whole_number("openings", openings))
    labels = pd.Series([f"{game.roles[role]}_{number + 1}" for number in range(count)]).repeat(
        length
    )
    suffixes = [""] if game.seats[role].is_alone else ["a", "b"]
    tables = [
        pd.DataFrame(
            {
                "subject": labels + suffix,
                "pair": labels,
                "context": game.roles[role],
                "block": np.tile(np.arange(1, blocks + 1).repeat(rounds), count),
                "round": np.tile(np.arange(1, rounds + 1), blocks * count),
                **{
                    field: np.where(codes == UNKNOWN, np.array(None), words[codes])
                    for field, codes, words in zip(Record._fields, record, _WORDS, strict=True)
                },
                "strategy": players.strategy.name,
                **{name: values.repeat(length) for name, values in players.parameters.items()},
            }
        )[is_played]
        for suffix, players, record in zip(suffixes, (own, other), records, strict=False)
    ]
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
