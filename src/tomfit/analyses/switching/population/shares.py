"""The tables `switching_shares` and `switching_trends`: which strategies are in use when.

The mean of the players' probabilities is pulled towards equal shares, the more so the less the
moves say, and so shows trends that are not there. But the strategies have equal priors in every
round, so a player's probability is proportional to the likelihood of all her moves given her
strategy in that round. That is evidence, which model selection takes a step at a time.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tomfit.analyses.group import family_numbers
from tomfit.analyses.switching.population.sample import RoundsSource, Sample, samples
from tomfit.analyses.switching.population.schemas import POPULATION_SCHEMAS
from tomfit.analyses.switching.settings import SwitchingSettings
from tomfit.data.units import POPULATION
from tomfit.inference.group.islands import Precision
from tomfit.inference.group.result import GroupFit
from tomfit.inference.group.selector import Selector
from tomfit.tables import Tables, tidy

ROSE, FELL, NO_CHANGE_SHOWN = "rose", "fell", "no_change_shown"
# The smoother's absolute error is about a tenth of this.
_FLOOR = 1e-10
# The usual precision would cost several times what the filter does.
PRECISION = Precision(frequency=0.015, exceedance=np.inf, risk=np.inf, islands=8, particles=64)
# With more, the posterior is so narrow that half of the islands do as well.
_FEW_PLAYERS = 150
# Nearer to 1, the interval of a change would be narrower than the sampler's own error.
MOST_CORRELATION = 0.8
# An interval must leave out 0 as the report rounds it.
_LEAST_MARGIN = 0.005
# A share is off by a few points where the moves say little, however many players there are.
LEAST_CHANGE = 0.05

Families = Mapping[str, Sequence[str]]


def switching_families(settings: SwitchingSettings) -> dict[str, list[str]]:
    """Return the config's families. Challengers join their own, or failing that form one."""
    families = {name: [*members] for name, members in settings.families.items()}
    for strategy in settings.switching_strategies:
        if strategy.name not in settings.names:
            family = strategy.family if strategy.family in families else "challengers"
            families.setdefault(family, []).append(strategy.name)
    return families


def share_tables(
    players: pd.DataFrame, rounds: RoundsSource, settings: SwitchingSettings
) -> Tables:
    names = [strategy.name for strategy in settings.switching_strategies]
    kinds = {"strategy": {name: [name] for name in names}, "family": switching_families(settings)}
    rows: dict[str, list[dict[str, object]]] = {"switching_shares": [], "switching_trends": []}
    for sample in samples(players, rounds, names):
        for kind, families in kinds.items():
            rows["switching_shares"] += share_rows(sample, kind, families, settings.seed)
        rows["switching_trends"] += trend_rows(sample, kinds["family"], settings.seed)
    return {name: tidy(POPULATION_SCHEMAS[name], found) for name, found in rows.items()}


def share_rows(
    sample: Sample, kind: str, families: Families, seed: int
) -> Iterator[dict[str, object]]:
    for step, probabilities in sample.probabilities.groupby("step"):
        fit = _selected(probabilities, families, seed)
        common = {"kind": kind, "step": step, "subjects": len(probabilities)}
        for index, name in enumerate(families):
            yield {
                **sample.labels,
                **common,
                "name": name,
                "share": fit.frequency[index],
                "lower": fit.lower[index],
                "upper": fit.upper[index],
                "converged": fit.converged,
            }


def trend_rows(sample: Sample, families: Families, seed: int) -> Iterator[dict[str, object]]:
    """Compare the first step with the late one. Those who left would fake a change, so are out."""
    stayers = sample.probabilities.xs(sample.late_step)
    early = _selected(sample.probabilities.xs(1).loc[stayers.index], families, seed)
    late = _selected(stayers, families, seed)
    common = {"early_step": 1, "late_step": sample.late_step, "subjects": len(stayers)}
    for index, family in enumerate(families):
        row = {**sample.labels, **common, "family": family, **_change(early, late, index)}
        for name, fit in (("early", early), ("late", late)):
            row[name] = fit.frequency[index]
            row[f"{name}_lower"], row[f"{name}_upper"] = fit.lower[index], fit.upper[index]
        yield row | {"converged": early.converged and late.converged}


def _change(early: GroupFit, late: GroupFit, family: int) -> dict[str, object]:
    """Combine the two intervals as correlated errors are: steady players pull both shares alike."""
    covariance = np.cov(early.assignments[:, family], late.assignments[:, family], bias=True)
    spread = np.sqrt(covariance.diagonal().prod())
    correlation = (
        np.clip(covariance[0, 1] / spread, 0, MOST_CORRELATION) if spread > _FLOOR else 0.0
    )

    def margin(falling: GroupFit, rising: GroupFit) -> float:
        down = max(falling.frequency[family] - falling.lower[family], 0)
        up = max(rising.upper[family] - rising.frequency[family], 0)
        return np.sqrt(down**2 + up**2 - 2 * correlation * down * up)

    change = late.frequency[family] - early.frequency[family]
    lower, upper = max(change - margin(late, early), -1), min(change + margin(early, late), 1)
    verdict = NO_CHANGE_SHOWN
    if abs(change) >= LEAST_CHANGE and max(lower, -upper) > _LEAST_MARGIN:
        verdict = ROSE if change > 0 else FELL
    return {"change": change, "change_lower": lower, "change_upper": upper, "verdict": verdict}


def _selected(probabilities: pd.DataFrame, families: Families, seed: int) -> GroupFit:
    islands = PRECISION.islands if len(probabilities) <= _FEW_PLAYERS else PRECISION.islands // 2
    selector = Selector("learned", seed=seed, precision=replace(PRECISION, islands=islands))
    evidence = np.log(probabilities.to_numpy().clip(min=_FLOOR))
    return selector(evidence, family_numbers(families, probabilities.columns))


def worth_drawing(shares: pd.DataFrame) -> pd.DataFrame:
    """Keep the shares that can change. Those of one player would mostly show the prior."""
    panels = shares.groupby([*POPULATION, "kind"])
    sizes = (
        panels[["step", "subjects"]]
        .transform("max")
        .assign(names=panels["name"].transform("nunique"))
    )
    return shares[(sizes > 1).all(axis=1)]
