"""Run one hierarchical fit. Importing this needs the optional packages."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from tomfit.fingerprints import fingerprint
from tomfit.tables import write_arrow, write_table
from tomfit.tiger.hierarchy import estimates, predictive
from tomfit.tiger.hierarchy.design import design_of
from tomfit.tiger.hierarchy.diagnostics import diagnose
from tomfit.tiger.hierarchy.draws_file import write_draws
from tomfit.tiger.hierarchy.fit_folder import DRAWS, POINTWISE
from tomfit.tiger.hierarchy.leave_one_out import leave_one_out
from tomfit.tiger.hierarchy.sampling import sample
from tomfit.tiger.hierarchy.schemas import FIT_SCHEMAS
from tomfit.tiger.hierarchy.settings import FitSpec, Hierarchy

_PREDICTIVE_DRAWS = 500


def run_fit(
    steps: pd.DataFrame, spec: FitSpec, settings: Hierarchy, seed: int, folder: Path
) -> None:
    """Write its files. They depend on the seed and this fit alone, not on what else is fitted."""
    design = design_of(steps, spec)
    # nutpie takes a seed of 64 bits.
    own_seed = int(fingerprint(seed, spec["name"])[:15], 16)
    posterior = sample(design.model, seed=own_seed, **settings.sampling)
    write_draws(design, posterior, spec, folder / DRAWS)

    group = estimates.group_parameters(design, posterior)
    diagnosis = diagnose(group, posterior)
    draws = posterior.units.reshape(-1, *posterior.units.shape[2:])
    # As in ArviZ, one efficiency serves all choices. It only sets the length of the Pareto tail.
    efficiency = float(np.nan_to_num(group["ess_bulk"].mean() / len(draws)).clip(0.1, 1))
    pointwise = leave_one_out(design.model, draws, efficiency)
    write_arrow(pa.table(pointwise._asdict()), folder / POINTWISE, {"table": "pointwise_loo"})

    few = draws[:: max(1, len(draws) // _PREDICTIVE_DRAWS)]
    tables = {
        "tiger_diagnostics": [diagnosis | spec],
        "tiger_group_parameters": group,
        "tiger_subject_parameters": estimates.subject_rows(design, posterior),
        "tiger_thresholds": estimates.threshold_rows(design, posterior),
        "tiger_threshold_contrasts": estimates.threshold_contrast_rows(design, posterior),
        "tiger_choice_curves": predictive.curve_rows(design, few),
        "tiger_predictive_check": predictive.check_rows(
            design, few, np.random.default_rng(own_seed)
        ),
    }
    for name, rows in tables.items():
        table = pd.DataFrame(rows).assign(fit=spec["name"], converged=diagnosis["converged"])
        write_table(table, FIT_SCHEMAS[name], folder / f"{name}.parquet")
