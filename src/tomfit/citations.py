"""A published source, from which both its printed reference and its BibTeX entry come."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Citation:
    # Each as "Surname, I. I.".
    authors: tuple[str, ...]
    year: int
    title: str
    # The journal, or the conference.
    venue: str
    is_conference: bool = False
    volume: int | None = None
    issue: int | None = None
    # A range, or the article's number.
    pages: str
    doi: str

    @property
    def short(self) -> str:
        """As it stands in a sentence: "Stephan et al., 2009"."""
        surnames = self._surnames
        names = f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)
        return f"{names}, {self.year}"

    @property
    def reference(self) -> str:
        *others, last = self.authors
        authors = f"{', '.join(others)} and {last}" if others else last
        volume = f" {self.volume}" if self.volume else ""
        issue = f"({self.issue})" if self.issue else ""
        title = self.title if self.title.endswith("?") else f"{self.title}."
        return (
            f"{authors} ({self.year}). {title} {self.venue}{volume}{issue}, {self.pages}. "
            f"doi:{self.doi}."
        )

    @property
    def bibtex(self) -> str:
        kind, venue = (
            ("inproceedings", "booktitle") if self.is_conference else ("article", "journal")
        )
        key = re.sub("[^a-z]", "", self._surnames[0].lower()) + str(self.year)
        fields = {
            "author": " and ".join(self.authors),
            # The further braces keep a style from lowering "Bayesian" or "WAIC".
            "title": f"{{{self.title}}}",
            venue: self.venue,
            "year": self.year,
            "volume": self.volume,
            "number": self.issue,
            "pages": self.pages.replace("-", "--"),
            "doi": self.doi,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{kind}{{{key},\n{lines}}}\n"

    @property
    def _surnames(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors]
