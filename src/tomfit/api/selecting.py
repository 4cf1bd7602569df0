"""`bms`."""

import pandas as pd

from tomfit.pipeline.comparing import ModelSelection, evidence_matrix, select_models


def bms(evidence: pd.DataFrame, prior: float = 1.0) -> ModelSelection:
    """Estimate how frequent each model is in a population."""
    is_long = "log_evidence" in evidence
    return select_models(evidence_matrix(evidence) if is_long else evidence, prior)
