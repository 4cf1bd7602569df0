"""Variational model selection against VBA, SPM and an independent calculation."""

import numpy as np
import pandas as pd
import pytest
from making import reference
from scipy.special import logsumexp

import tomfit
from tomfit.inference.group.variational import variational_fit

CASES = reference("group_inference")["cases"]
# Each source's tolerance on alpha and on exceedance. SPM stops early; VBA samples its exceedance.
SOURCES = {
    "vba": (1e-3, 0.006),
    "vba_prior1": (1e-3, 0.006),
    "spm": (0.02, 0.006),
    "variational_prior1": (1e-6, 1e-7),
}
ENTRIES = [(name, source) for name, case in CASES.items() for source in SOURCES if source in case]


@pytest.mark.parametrize(("name", "source"), ENTRIES)
def test_the_posterior_matches(name, source):
    evidence, expected = np.array(CASES[name]["log_evidence"], float), CASES[name][source]
    prior, (on_alpha, on_exceedance) = np.array(expected["prior"]), SOURCES[source]
    fit = variational_fit(evidence, prior, np.arange(len(prior)))
    assert fit.converged
    alpha = fit.frequency * (prior.sum() + len(evidence))
    assert alpha == pytest.approx(expected["alpha"], abs=on_alpha)
    assert fit.exceedance == pytest.approx(expected["xp"], abs=on_exceedance)
    if "F1" in expected:
        null = logsumexp(evidence, b=prior / prior.sum(), axis=1).sum()
        assert fit.log_bayes_factor + null == pytest.approx(expected["F1"], abs=1e-6)
    # With families, VBA's risk is that of its own family null.
    if "families" not in expected:
        assert fit.omnibus_risk == pytest.approx(expected["bor"], abs=1e-4)
    if "pxp" in expected:
        assert fit.protected_exceedance == pytest.approx(expected["pxp"], abs=0.006)


def test_certain_subjects_give_the_beta_posterior_of_their_counts():
    wide = pd.DataFrame({"a": [0, 0, 0, -900], "b": [-900, -900, -900, 0]})
    result = tomfit.bms(wide, method="variational")
    assert result.assignments["a"].tolist() == [1, 1, 1, 0]
    # Beta(4, 2), whose distribution function is 5 x^4 - 4 x^5.
    row = result.table.loc["a"]
    below = [5 * x**4 - 4 * x**5 for x in (row["lower"], 0.5, row["upper"])]
    assert below == pytest.approx([0.05, 1 - row["exceedance"], 0.95])
    assert row["frequency"] == pytest.approx(2 / 3)
