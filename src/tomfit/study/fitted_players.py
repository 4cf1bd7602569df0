"""Players who play as recorded ones were fitted. A lookup table needs more than means for that."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.random import Generator

from tomfit.arrays import Floats
from tomfit.data.units import Units
from tomfit.fingerprints import fingerprint
from tomfit.inference.evidence.lookup import cell_counts, form_posterior
from tomfit.play.histories import Histories
from tomfit.play.players import Players
from tomfit.strategies.challengers.rule import OWNER, TABLE, Counts, given_counts
from tomfit.strategies.strategy import Parameters, Strategy

UNIT = ["player", "subject", "condition"]


def posterior_means(units: Units, strategy: Strategy, parameters: pd.DataFrame) -> Parameters:
    """Pick each unit's values out of the table of parameters."""
    fitted = units.names[UNIT].merge(parameters[parameters["strategy"] == strategy.name])
    return {name: rows["mean"].to_numpy() for name, rows in fitted.groupby("parameter")}


def owners_of(names: Iterable[Iterable[str]]) -> Floats:
    """Number units by their names alone, with whole numbers that a float holds."""
    return np.array([int(fingerprint(list(name))[:12], 16) for name in names], dtype=float)


def counts_of(units: Units, strategy: Strategy, values: Parameters) -> tuple[Counts, Floats]:
    """Return what the units played in a lookup table's cells, and whose the counts are."""
    owners = owners_of(units.names[UNIT].astype(str).itertuples(index=False))
    return cell_counts(units.histories, strategy, values["cue"], values["pooled"], owners), owners


def at_values(units: Units, strategy: Strategy, values: Parameters) -> Players:
    """Return a player for each unit. A lookup table that is not given is her posterior's mean."""
    if not strategy.lookup or TABLE in values:
        return Players(strategy, values)
    counts, owners = counts_of(units, strategy, values)
    return Players(given_counts(strategy, counts), {**values, OWNER: owners})


def from_posteriors(
    histories: Histories, strategy: Strategy, count: int, random: Generator
) -> Players:
    """Return so many players for each unit in turn, drawn from her posterior."""
    # This takes a quarter of a job's time to import, and few jobs draw.
    from tomfit.inference.evidence.draws import posterior_draws

    if not strategy.lookup:
        draws = posterior_draws(histories, strategy, count, random)
        return Players(strategy, {name: values.ravel() for name, values in draws.items()})
    forms, probabilities = form_posterior(histories, strategy)
    drawn = np.concatenate([random.choice(len(row), count, p=row) for row in probabilities])
    owners, everyone = np.arange(len(histories), dtype=float), np.ones(len(histories))
    counts = Counts.joined(
        cell_counts(histories, strategy, cue * everyone, pooled * everyone, owners)
        for cue, pooled in sorted({*zip(forms["cue"][drawn], forms["pooled"][drawn], strict=True)})
    )
    values = {name: options[drawn] for name, options in forms.items()}
    values |= {OWNER: owners.repeat(count), TABLE: random.random(len(drawn))}
    return Players(given_counts(strategy, counts), values)
