"""How the strategies stand in each set of players: what sentences and tables are made from."""

from dataclasses import dataclass

import pandas as pd

from tomfit.analyses.findings import Findings
from tomfit.data.units import POPULATION

# Protected exceedances above which a lead counts as clear, or as likely.
_CLEAR, _LIKELY = 0.95, 0.75


@dataclass(frozen=True)
class Standing:
    key: tuple[str, ...]
    # Its rows of `prevalence`, the most common strategy first.
    ranked: pd.DataFrame
    # Its row of `family_prevalence` for theory of mind, if there are other families too.
    family_of_mind: pd.DataFrame
    # Its rows of `absolute_fit`, for those who moved.
    fits: pd.DataFrame
    # Strategies that lead under other kinds of evidence or priors.
    rivals: list[str]
    # Whether one of them does so under a score that charges for parameters.
    is_fragile: bool
    # The verdict of the check, or "" without one.
    adequacy: str
    is_alone: bool
    # The share with theory of mind that can be believed, and its interval. It may be empty.
    of_mind: tuple[float, ...]

    @property
    def player(self) -> str:
        return self.key[0]

    @property
    def first(self) -> pd.Series:
        return self.ranked.iloc[0]

    @property
    def count(self) -> int:
        return self.first["subjects"]

    @property
    def at_chance(self) -> int:
        return (self.fits["verdict"] == "at_chance").sum()

    @property
    def is_mostly_at_chance(self) -> bool:
        """Where habits explain them, chance is not the story."""
        return self.adequacy != "inadequate" and self.at_chance > self.count / 2

    @property
    def is_doubted(self) -> bool:
        return self.adequacy in ("unclear", "inadequate")

    @property
    def lead(self) -> str:
        sure = self.first["protected_exceedance"]
        return "clear" if sure >= _CLEAR else "likely" if sure >= _LIKELY else "unclear"

    @property
    def has_leader(self) -> bool:
        return self.lead != "unclear" and self.count > 1 and self.adequacy != "inadequate"


def standings(findings: Findings) -> list[Standing]:
    """Return one for each set of players, the subjects' first."""
    alone = findings.config.built_game.played_alone(findings.overview)
    prevalence, families, fits, sensitivity = (
        dict(list(findings.tables[name].groupby(POPULATION, sort=False)))
        for name in ("prevalence", "family_prevalence", "absolute_fit", "sensitivity")
    )
    found = []
    for key, rows in prevalence.items():
        ranked = rows.sort_values("frequency", ascending=False, kind="stable")
        own = families[key]
        family = own[(own["family"] == "theory_of_mind") & (len(own) > 1)]
        verdict = findings.verdicts.get(key)
        of_mind = tuple(family[["frequency", "lower", "upper"]].to_numpy().ravel())
        if verdict and verdict.word != "adequate":
            of_mind = verdict.of_mind if pd.notna(verdict.of_mind[0]) else ()
        others = sensitivity[key][sensitivity[key]["strategy"] != ranked["strategy"].iloc[0]]
        found.append(
            Standing(
                key=key,
                ranked=ranked,
                family_of_mind=family,
                fits=fits[key][fits[key]["verdict"] != "no_moves"],
                rivals=others["strategy"].unique().tolist(),
                is_fragile=(others["evidence"] != "max_likelihood").any(),
                adequacy=verdict.word if verdict else "",
                is_alone=key in alone,
                of_mind=() if key in alone else of_mind,
            )
        )
    return sorted(found, key=lambda standing: standing.player != "subject")


def explained(name: str, findings: Findings) -> str:
    """Return a fitted strategy's name, with its meaning in brackets."""
    config = findings.config
    meaning = config.built_strategies[config.names.index(name)].meaning
    return f"{name} ({meaning})" if meaning else name
