"""How figures are drawn."""

import re

import matplotlib
from matplotlib.figure import Figure

from tomfit.report.style import as_image


@as_image
def with_a_legend_outside():
    figure = Figure(layout="constrained")
    figure.subplots().plot([0, 1], label="a line")
    figure.legend(loc="outside right")
    return figure


def test_a_users_automatic_layout_changes_no_figure():
    def drawn():
        return re.findall(rb' d="[^"]*"', with_a_legend_outside())

    plain = drawn()
    with matplotlib.rc_context({"figure.autolayout": True}):
        assert drawn() == plain != []
