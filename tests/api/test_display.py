"""How results show in a notebook."""

import pandas as pd

import tomfit


def test_contrasts_show_users_labels_as_text():
    rows = [
        (f"{group}{subject}", group, condition, strategy, -10.0 * (strategy == "a"))
        for group in ("<b>old", "young")
        for subject in range(3)
        for condition in ("<i>first", "second")
        for strategy in "ab"
    ]
    columns = ["subject", "group", "condition", "strategy", "log_evidence"]
    result = tomfit.contrast(pd.DataFrame(rows, columns=columns))
    page = result._repr_html_()
    assert "&lt;b&gt;old" in page
    assert "&lt;i&gt;first" in page
    assert f"{result.groups['probability_same'][0]:.3f}" in repr(result)


def test_a_selection_among_many_models_shows_only_its_ends():
    scores = pd.DataFrame({f"model {k}": [100.05 + k / 10, 130.05 - k / 10] for k in range(1, 41)})
    page = tomfit.bms(scores, method="variational", kind="bic")._repr_html_()
    assert "2 subjects x 40 models" in page
    assert "model 40" in page
    assert "model 20" not in page


def test_a_solution_shows_its_value_and_a_check_its_promises():
    # The textbook's value at horizon 3.
    assert "<td>2.720</td>" in tomfit.tiger.solve(0, 3)._repr_html_()
    assert "It draws no random numbers." in tomfit.check_strategy("nash")._repr_html_()
