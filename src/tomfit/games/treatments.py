"""Which groups, conditions or blocks play for which payoffs."""

from collections.abc import Sequence
from dataclasses import dataclass

from tomfit.errors import TomfitError, listed, suggestion
from tomfit.games.labels import as_seen, folded, label_key

COLUMNS = ("group", "condition", "block")


@dataclass(frozen=True)
class Treatments:
    """A treatment is one set of payoffs: the usual ones first, if any, and then each level's."""

    # One of COLUMNS.
    by: str
    levels: tuple[str, ...]
    # Whether there are payoffs for the levels that are not named.
    has_usual: bool

    @property
    def names(self) -> list[str]:
        named = [f"{self.by} {level}" for level in self.levels]
        return [f"any other {self.by}", *named] if self.has_usual else named

    def of_labels(self, labels: Sequence[str]) -> list[int]:
        """Return the treatment of each label. These must be all the labels of the column.

        >>> Treatments("block", ("7",), has_usual=True).of_labels(["007", "7"])
        [0, 1]
        """
        owners: dict[str, str] = {}
        for level in self.levels:
            label = self._label_of(level, labels)
            if owners.setdefault(label, level) != level:
                raise TomfitError(
                    f'"{owners[label]}" and "{level}" both name the {self.by} "{label}".\n'
                    f"Remove one from game.payoffs_by.{self.by}."
                )
        unnamed = [label for label in labels if label not in owners]
        if unnamed and not self.has_usual:
            raise TomfitError(
                f"there are no payoffs for the {self.by} {listed(unnamed)}.\n"
                f"Add them to game.payoffs_by.{self.by}, or give game.payoffs for all that it "
                "does not name."
            )
        numbers = {level: number for number, level in enumerate(self.levels, int(self.has_usual))}
        return [numbers[owners[label]] if label in owners else 0 for label in labels]

    def _label_of(self, level: str, labels: Sequence[str]) -> str:
        # The closest match wins: 007 must not catch 7 as well, but 1 may catch 1.0.
        for key in (as_seen, folded, label_key):
            same = [label for label in labels if key(label) == key(level)]
            if len(same) > 1:
                raise TomfitError(
                    f'"{level}" could be more than one {self.by} ({listed(same)}).\n'
                    f"In game.payoffs_by.{self.by}, spell it as the trials do, in quotes."
                )
            if same:
                return same[0]
        raise TomfitError(
            f'no row has the {self.by} "{level}". {suggestion(level, labels)}\n'
            f"Mend it in game.payoffs_by.{self.by}, or remove it if its rows are left out."
        )
