import numpy as np
import pandas as pd
import pytest
from making import block_of, by_strategy, game_of, reference

import tomfit

CASES = reference("strategies")["cases"]
pytestmark = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def trials_and_game(case):
    first = case["blocks"][0]
    blocks = [
        block_of(
            block["action"],
            block["opponent_action"],
            "row" if block["own_payoffs"] == first["own_payoffs"] else "column",
            block=number,
        )
        for number, block in enumerate(case["blocks"])
    ]
    return pd.concat(blocks), game_of(first["own_payoffs"], first["other_payoffs"])


def test_base_grid_evidence_matches(case):
    evidence = tomfit.fit(*trials_and_game(case), tolerance=None)
    assert by_strategy(evidence) == pytest.approx(case["base_grid_log_evidence"], abs=1e-8)


def test_literal_reading_of_equation_8_matches(case):
    evidence = tomfit.fit(*trials_and_game(case), tolerance=None, opponent_confidence="first")
    expected = case["base_grid_log_evidence"] | case["base_grid_log_evidence_literal_eq8"]
    assert by_strategy(evidence) == pytest.approx(expected, abs=1e-8)


def test_probabilities_of_the_moves_match(case):
    trials, game = trials_and_game(case)
    for strategy, expected in case["probability"].items():
        found = tomfit.predict(trials, strategy, {"learning_speed": 0.37, "temperature": 0.2}, game)
        np.testing.assert_allclose(found["probability"], np.array(expected, float), 0, 1e-8)
