"""Where the entries of a list of strategies are looked up."""

from dataclasses import dataclass, field
from pathlib import Path

from tomfit.errors import TomfitError
from tomfit.games.matrix import Bimatrix
from tomfit.strategies.catalogue import named_strategy
from tomfit.strategies.definition import strategy_from_object, strategy_from_source
from tomfit.strategies.strategy import Strategy
from tomfit.strategies.tom import Interpretation
from tomfit.strategies.waiting import waiting_for


@dataclass
class Library:
    """An entry is a built-in's name, or a Python file's path from `folder`."""

    folder: Path = Path()
    # Each file's text, read once. Jobs get it from here, so an edit cannot reach half a run.
    sources: dict[str, str] = field(default_factory=dict)
    _own: dict[str, Strategy] = field(default_factory=dict)

    def entry_for(self, strategy: object) -> str:
        """Take in what a notebook passes: a name, a path, a module, a class or an instance."""
        if isinstance(strategy, str | Path):
            return str(strategy)
        name = getattr(strategy, "__name__", type(strategy).__name__).rpartition(".")[2]
        entry = f"<{name} at {id(strategy)}>"
        self._own[entry] = strategy_from_object(strategy, name, name)
        return entry

    def is_own(self, entry: str) -> bool:
        return entry in self._own or entry.endswith(".py")

    def strategy(self, entry: str, game: Bimatrix, interpretation: Interpretation) -> Strategy:
        if not self.is_own(entry):
            return named_strategy(entry, game, interpretation)
        if entry not in self._own:
            with waiting_for(f"the strategy {entry} to load"):
                self._own[entry] = strategy_from_source(self._source(entry), entry)
        return self._own[entry]

    def _source(self, entry: str) -> str:
        if entry not in self.sources:
            path = self.folder / entry
            try:
                self.sources[entry] = path.read_text(encoding="utf-8-sig")
            except OSError as error:
                raise TomfitError(f"{path}: {error.strerror}. Check the file's path.") from None
            except UnicodeError:
                raise TomfitError(f"{path}: this is not UTF-8 text. Save it as such.") from None
        return self.sources[entry]
