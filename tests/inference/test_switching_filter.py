"""The filter and the smoother of switching, against enumeration and the ordinary fit."""

from dataclasses import fields, replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from making import NINE, PENNIES, TWO_BY_THREE, block_of, game_of, games, random_trials, seeds
from scipy.special import logsumexp

import tomfit
from tomfit.inference.switching.cells import Cells
from tomfit.inference.switching.counting import latest_starts
from tomfit.inference.switching.filter_kernel import filter_rounds
from tomfit.inference.switching.model import SwitchingModel
from tomfit.play.histories import MOVE
from tomfit.strategies.choice import SOFTMAX
from tomfit.study.dask_tasks import compute_switching
from tomfit.study.models import Models

FIVE_ACTIONS = game_of(np.eye(5), 1 - np.eye(5))


def histories_and_strategies(trials, game, strategies, **settings):
    models = Models.model_validate({"game": game, "strategies": strategies, **settings})
    units = models.built_game.units(models.built_game.take_trials(trials).frame)
    return units.histories, models.built_strategies


def switches_in(trials, game, strategies, model=None, **settings):
    both = histories_and_strategies(trials, game, strategies, **settings)
    return compute_switching(*both, model or SwitchingModel())


class Enumeration:
    """Every path through seven cells, with every pattern of draws, at every rate."""

    def __init__(self, trials, rates):
        thirds = [1 / 6, 1 / 2, 5 / 6]
        cells = [
            ("nash", {}),
            *(("biased", {"bias": bias}) for bias in thirds),
            *(("tom1", {"learning_speed": speed, "temperature": 0.2}) for speed in thirds),
        ]
        moves = np.array(
            [tomfit.predict(trials, *cell, PENNIES)["probability"].fillna(1) for cell in cells]
        )
        prior, rounds = np.array([3, 1, 1, 1, 1, 1, 1]) / 9, len(trials)
        rows = [
            (path, draws, rate)
            for path in product(range(7), repeat=rounds)
            for draws in product([False, True], repeat=rounds - 1)
            if all(draws[step] or path[step] == path[step + 1] for step in range(rounds - 1))
            for rate in rates
        ]
        paths, self.draws, self.rates = map(np.array, zip(*rows, strict=True))
        rate = self.rates[:, None]
        steps = np.where(self.draws, rate * prior[paths[:, 1:]], 1 - rate)
        self.prior = prior[paths[:, 0]] * steps.prod(axis=1) / len(rates)
        self.moves = moves[paths, np.arange(rounds)]
        self.joint = self.prior * self.moves.prod(axis=1)
        self.strategies = np.array([0, 1, 1, 1, 2, 2, 2])[paths]
        self.changes = self.strategies[:, 1:] != self.strategies[:, :-1]

    def mean(self, values, weights=None):
        return np.average(values, axis=0, weights=self.joint if weights is None else weights)

    def log_evidence(self, paths):
        return np.log(self.joint[paths].sum() / self.prior[paths].sum())


@pytest.mark.parametrize("seed", range(3))
def test_a_tiny_case_equals_the_enumeration_of_all_paths(seed):
    moves = np.random.default_rng(seed).integers(2, size=(2, 5)).astype(float)
    moves[seed % 2, 1 + seed] = np.nan
    trials = block_of(*moves, "row").assign(block=[1, 1, 1, 2, 2])
    trials.loc[3:, "role"] = "column"
    rates = [0.05, 0.4]
    paths = Enumeration(trials, rates)
    found = switches_in(
        trials,
        PENNIES,
        ["nash", "biased", "tom1"],
        SwitchingModel(rates=rates),
        grid={"bias": 3, "learning_speed": 3},
        priors={"temperature": {"fixed": 0.2}},
    )
    uses = paths.strategies[:, :, None] == np.arange(3)
    changes, draws = paths.changes.any(axis=1), paths.draws.any(axis=1)
    # Nash has no parameters to change.
    new_parameters = paths.draws & ~paths.changes & (paths.strategies[:, 1:] > 0)
    earlier = np.column_stack([paths.prior, paths.moves]).cumprod(axis=1)
    pairs = uses[:, :-1, :, None] & uses[:, 1:, None, :] & paths.changes[:, :, None, None]
    by_step = paths.mean(pairs)
    origin, target = divmod(by_step.sum(axis=0).argmax(), 3)
    expected = {
        "log_evidence": np.log(paths.joint.sum()),
        "steady_log_evidence": paths.log_evidence(~draws),
        "parameter_change_log_evidence": paths.log_evidence(new_parameters.any(axis=1) & ~changes),
        "strategy_change_log_evidence": paths.log_evidence(changes),
        "rate": paths.mean(paths.rates),
        "strategy_changes": paths.mean(paths.changes.sum(axis=1)),
        "parameter_changes": paths.mean(new_parameters.sum(axis=1)),
        "from_strategy": origin,
        "to_strategy": target,
        "such_changes": by_step[:, origin, target].sum(),
        "change_step": 1 + by_step[:, origin, target].argmax(),
        "probability": paths.mean(uses),
        "predicted": np.array([paths.mean(uses[:, step], earlier[:, step]) for step in range(5)]),
        "taken_up": np.vstack([np.zeros(3), by_step.sum(axis=1)]),
    }
    assert expected.keys() == {field.name for field in fields(found)}
    for name, value in expected.items():
        assert getattr(found, name).squeeze() == pytest.approx(value, abs=1e-10), name


@pytest.mark.parametrize(
    ("game", "strategies", "grid"),
    [
        (PENNIES, ["nash", *NINE[4:]], {"learning_speed": 25, "temperature": 8}),
        (PENNIES, ["bayes_tom1"], {"log_volatility": 11, "log_temperature": 12, "bias": 13}),
        (TWO_BY_THREE, ["tom1", "pattern"], {"learning_speed": 5, "temperature": 8}),
        (TWO_BY_THREE, ["recency"], {"own_weight": 5, "reply_weight": 4}),
        # These predict from counts, and are exact.
        (PENNIES, ["rule"], {}),
        (TWO_BY_THREE, ["rule"], {}),
        (FIVE_ACTIONS, ["biased", "rule"], {}),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_at_a_rate_of_0_the_evidence_is_the_ordinary_fits_on_that_grid(
    game, strategies, grid, seed
):
    trials = random_trials(game, seed, subjects=2, longest=45)
    fits = tomfit.fit(trials, game, strategies, tolerance=None, grid=grid)
    by_subject = fits["log_evidence"].to_numpy().reshape(2, -1)
    expected = logsumexp(by_subject, axis=1) - np.log(len(strategies))
    histories, built = histories_and_strategies(trials, game, strategies, grid=grid)
    found = compute_switching(histories, built, SwitchingModel())
    # The ordinary fit leaves a normal prior's weights as they are, with a sum just short of 1.
    margin = 1e-4 if "bayes_tom1" in strategies else 1e-8
    assert found.steady_log_evidence == pytest.approx(expected, abs=margin)

    cells = Cells(built, 500)
    table = cells.move_probabilities(histories.units(0, 1))
    layout = cells.prior, cells.starts, cells.widths, latest_starts(np.arange(len(table)))
    joint, _ = filter_rounds(table, *layout, np.zeros(1), False)
    assert np.log(joint.sum(axis=2)).sum() == pytest.approx(expected[0], abs=margin)


@pytest.mark.parametrize(
    "strategy", ["biased", "self_regarding", "other_regarding", "win_stay_lose_shift", "ewa"]
)
def test_the_cells_of_a_strategy_without_a_grid_come_near_its_evidence(strategy):
    trials = random_trials(TWO_BY_THREE, 1, longest=15)
    expected = tomfit.fit(trials, TWO_BY_THREE, [strategy])["log_evidence"].to_numpy()
    found = switches_in(trials, TWO_BY_THREE, [strategy]).steady_log_evidence
    assert found == pytest.approx(expected, abs=0.15)


@given(seed=seeds)
def test_the_softmaxs_shortcut_equals_its_probabilities(seed):
    random = np.random.default_rng(seed)
    options, lanes = random.integers(2, 6), random.integers(1, 40)
    values, actions = random.normal(size=(7, options, lanes)), random.integers(options, size=7)
    for shape in ((3, 1), (1, lanes)):
        points = {"temperature": np.exp(random.uniform(-5, 2, shape))}
        expected = replace(SOFTMAX, shortcut=None).of_moves(values, actions, points)
        found = SOFTMAX.of_moves(values, actions.astype(MOVE), points)
        assert found == pytest.approx(expected, rel=1e-11, abs=1e-290)


def urn(moves, options, prior_count):
    """Return the probability of each (situation, move), given the earlier ones."""
    return [
        (prior_count + moves[:step].count(move))
        / (options * prior_count + [seen[0] for seen in moves[:step]].count(move[0]))
        for step, move in enumerate(moves)
    ]


@pytest.mark.filterwarnings("ignore::tomfit.TomfitWarning")
@pytest.mark.parametrize(("game", "name"), [(TWO_BY_THREE, "rule"), (FIVE_ACTIONS, "biased")])
@pytest.mark.parametrize("seed", range(2))
def test_counts_start_again_at_the_last_multiple_of_8_before_a_draw(game, name, seed):
    """The expected values come from a sum over the places of the draws."""
    options, rounds, rate = len(game["actions"]["column"]), 30, 0.1
    random = np.random.default_rng(seed)
    own, other = random.choice([0, 0, 1, 2], rounds).tolist(), random.integers(2, size=rounds)
    # The rule goes by the other's last move, and its first round has a situation of its own.
    moves = [*zip([-1, *other] if name == "rule" else [0] * rounds, own, strict=False)]

    def stretch(first, stop):
        """Return its probability with nash, and with the table."""
        start = first // 8 * 8
        counted = np.prod(urn(moves[start:stop], options, 1)[first - start :])
        return np.array([options ** float(first - stop), counted]) / 2

    @cache
    def evidence(first, stop):
        """Given a draw before the first round."""
        if first == stop:
            return 1.0
        return sum(inner(first, end, stop).sum() * evidence(end, stop) for end in ends(first, stop))

    def ends(first, stop):
        return range(first + 1, stop + 1)

    def inner(first, end, stop):
        return stretch(first, end) * (1 - rate) ** (end - first - 1) * (rate if end < stop else 1)

    expected = np.zeros((rounds, 2))
    for first in range(rounds):
        for end in ends(first, rounds):
            before = evidence(0, first) * (rate if first else 1)
            expected[first:end] += before * inner(first, end, rounds) * evidence(end, rounds)

    fixed = {"cue": {"fixed": 2}, "prior_count": {"fixed": 1}} if name == "rule" else {}
    trials = block_of(own, other, "column")
    found = tomfit.switching(trials, game, ["nash", name], rates=[rate], priors=fixed)
    assert found.players["log_evidence"][0] == pytest.approx(np.log(evidence(0, rounds)))
    assert found.rounds["probability"].to_numpy() == pytest.approx(
        expected.ravel() / evidence(0, rounds)
    )
    assert found.regressors["probability"].prod() / evidence(0, rounds) == pytest.approx(1)


def test_counts_worth_hundreds_of_nats_leave_numbers():
    random, game = np.random.default_rng(0), game_of(np.eye(30), 1 - np.eye(30))
    table, other, own = random.integers(30, size=(30, 30)), random.integers(30, size=6000), [0, 0]
    own += table[other[:-2], other[1:-1]].tolist()
    found = switches_in(block_of(own, other, "row"), game, ["nash", "rule"])
    assert found.verdict.tolist() == ["no_change_found"]
    assert found.probability[2000:, 1] == pytest.approx(1, abs=0.01)


@given(game=games(), seed=seeds)
def test_tallying_the_moves_equals_replaying_them(game, seed):
    names = [*NINE[:4], "win_stay_lose_shift"]
    histories, built = histories_and_strategies(random_trials(game, seed), game, names)
    on_grids = [part.strategy for part in Cells(built, 25).parts if part.kind == "grid"]
    replayed = Cells(on_grids, 25)
    replayed.parts = [
        replace(part, strategy=replace(part.strategy, tally=None)) for part in replayed.parts
    ]
    expected = replayed.move_probabilities(histories)
    np.testing.assert_allclose(
        Cells(on_grids, 25).move_probabilities(histories), expected, atol=1e-14
    )


def test_a_cell_that_falls_far_behind_can_still_win_the_steady_evidence():
    trials = block_of([0] * 1500 + [1] * 3500, [0] * 5000, "row")
    found = switches_in(trials, PENNIES, ["biased"], grid={"bias": 5})
    bias = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    expected = logsumexp(1500 * np.log(bias) + 3500 * np.log(1 - bias), b=1 / 5)
    assert found.steady_log_evidence == pytest.approx([expected])
    assert found.verdict.tolist() == ["changes_parameters"]


def test_a_move_that_no_cell_can_play_leaves_numbers():
    trials = block_of([0, 0, 1, 1], [0, 1, 0, 1], "row")
    strict = {"repeat_rate": {"fixed": 1}, "bias": {"fixed": 0}}
    found = switches_in(trials, PENNIES, ["self_regarding", "biased"], priors=strict)
    assert np.isfinite(found.log_bayes_factor).all()
    assert found.probability.argmax(axis=1).tolist()[:3] == [0, 0, 1]


@given(seed=seeds)
def test_no_bit_depends_on_who_is_filtered_beside_her(seed):
    trials = random_trials(TWO_BY_THREE, seed, subjects=3, longest=40)
    strategies = ["biased", "self_regarding", "tom2", "rule", "pattern", "recency"]
    histories, built = histories_and_strategies(trials, TWO_BY_THREE, strategies)
    model = SwitchingModel(cells=60)
    together = compute_switching(histories, built, model)
    alone = [compute_switching(histories.units(unit, unit + 1), built, model) for unit in range(3)]
    for field in fields(together):
        parts = [getattr(own, field.name) for own in alone]
        np.testing.assert_array_equal(getattr(together, field.name), np.concatenate(parts))
