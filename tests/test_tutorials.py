"""The tutorials show what really happens."""

import pytest

from follow_tutorial import PAGES, check_shown, follow


@pytest.mark.slow
def test_the_tutorials_show_the_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for page in PAGES:
        follow(page)
    assert (tmp_path / "results" / "figures" / "effects_1_subject.pdf").is_file()
    assert (tmp_path / "tired.svg").is_file()


@pytest.mark.parametrize("shown", ["tom1 leads,\nat 26%", "tom1\n...\n(0.13)", "at 27% (0.14)"])
def test_shown_output_may_be_wrapped_shortened_or_off_in_its_last_digit(shown):
    check_shown(shown, "tom1 leads, at 26% (0.13)")


@pytest.mark.parametrize("shown", ["tom2 leads", "at 30%", "(0.18)", "(0.13)\n...\ntom1", "trails"])
def test_other_output_is_noticed(shown):
    with pytest.raises(AssertionError, match="The page shows"):
        check_shown(shown, "tom1 leads, at 26% (0.13)")
