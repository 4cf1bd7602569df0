"""Notice scores whose sign contradicts their kind."""

import pandas as pd

from tomfit.data.scores.table import TO_LOG_EVIDENCE

NEARLY_ALL = 0.9


def sign_notes(evidence: pd.DataFrame, kind: str | None) -> list[str]:
    """`evidence` is units x models. The log-probability of choices cannot be positive.

    That of continuous data can, so this is never a refusal.
    """
    if (evidence == 0).all().any():
        return []  # Differences from a reference model have either sign.
    # Differences from each subject's best model have a 0 in every row.
    is_contrary = (evidence > 0).sum() > NEARLY_ALL * (evidence != 0).sum()
    if is_contrary.mean() <= 0.5:
        return []
    share = "All" if (evidence >= 0).all(axis=None) else "Most"
    taken = kind or "log-evidence"
    if TO_LOG_EVIDENCE[kind or "log_evidence"] > 0:
        found = f"positive, and were taken as {taken}: higher is better"
        remedy = "If they are BIC, AIC or negative log-likelihoods, declare their kind."
    else:
        found = f"negative, and were taken as {taken}: lower is better"
        remedy = (
            "If they are plain log-likelihoods, declare the kind max_log_likelihood."
            if kind == "negative_log_likelihood"
            else f"VBA's {taken.upper()} is negative, and higher is better: for that, declare "
            f"the kind vba_{kind}."
        )
    return [
        f"{share} scores are {found}. Models of choices cannot give that sign, so unless the "
        f"data are continuous, the ranking is probably upside down. {remedy}"
    ]
