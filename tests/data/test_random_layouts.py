"""Whatever the layout, `init` gives each column rightly or leaves it open."""

import pandas as pd
from judging_drafts import judge


def test_each_column_is_right_or_open_and_nine_in_ten_are_filled_in(tmp_path):
    verdicts = {seed: judge(seed, tmp_path) for seed in range(60)}
    assert {seed: wrong for seed, (wrong, _) in verdicts.items() if wrong} == {}
    filled = pd.DataFrame([filled for _, filled in verdicts.values()], dtype=float)
    assert filled.stack().mean() >= 0.9
