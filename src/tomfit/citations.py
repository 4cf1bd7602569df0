"""A source that the methods text can cite."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Citation:
    # As it stands in a sentence: "Stephan et al., 2009".
    short: str
    reference: str
