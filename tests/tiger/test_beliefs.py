"""The belief models and the ordered logit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import reference
from scipy.special import expit, logsumexp
from scipy.stats import norm

import tomfit

TRACES = reference("tiger")["belief_traces"]


def listening(hints, **columns):
    """Steps that bring these hints, and one more to show the last belief."""
    growls, creaks = zip(*hints, hints[-1], strict=True)
    return pd.DataFrame(
        {
            "subject": "a",
            "round": range(len(growls)),
            "action": "listen",
            "growl": [{"GL": "left", "GR": "right"}[one] for one in growls],
            "creak": [{"S": "silence", "C": "right"}[one] for one in creaks],
            **columns,
        }
    )


@pytest.mark.parametrize(
    ("trace", "model", "options"),
    [
        ("eq1", "bayes", {}),
        ("growl_then_eq2", "social", {}),
        ("eq2_then_growl", "social", {"first": "creak"}),
        ("growl_then_eq2_only_on_creak", "social", {"updates_on": "creaks"}),
        ("beta_mode_prior_1_1", "beta", {"beta_prior": 1}),
        ("beta_mode_prior_2_2", "beta", {}),
    ],
)
def test_beliefs_follow_the_reference_traces(trace, model, options):
    steps = listening(TRACES["observations"])
    found = tomfit.tiger.beliefs(steps, model, 0.7, 0.8, partner_opens=0.2, **options)
    np.testing.assert_allclose(found["belief"], [0.5, *TRACES[trace]], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("opens", "key"), [(0.1, "0.100"), (0.2, "0.200"), (1 / 3, "0.333"), (2 / 3, "0.667")]
)
def test_silence_caps_the_social_belief(opens, key):
    found = tomfit.tiger.beliefs(listening([("GL", "S")] * 200), "social", partner_opens=opens)
    ceiling = TRACES["belief_ceiling_under_silence"][f"p_oo={key}"]
    assert found["belief"].iloc[-1] == pytest.approx(ceiling, abs=1e-9)


def test_the_partners_rate_defaults_to_the_observed_one():
    hints = [*TRACES["observations"], *[("GL", "S")] * 4]
    steps = listening(hints, partner_action=["open_left", "open_right"] + ["listen"] * 8)
    found = tomfit.tiger.beliefs(steps, "social")["belief"]
    np.testing.assert_allclose(found[1:6], TRACES["growl_then_eq2"], atol=1e-9)
    with pytest.raises(tomfit.TomfitError, match="partner_opens"):
        tomfit.tiger.beliefs(steps.drop(columns="partner_action"), "social")


@pytest.mark.parametrize("model", ["beta", "bayes", "social"])
def test_her_own_opening_and_a_new_block_reset_the_belief(model):
    actions = ["listen", "open_left", "listen", "listen", "listen"]
    steps = listening([("GL", "S")] * 4, action=actions, block=[1, 1, 1, 1, 2])[::-1]
    found = tomfit.tiger.beliefs(steps, model, partner_opens=0.2)["belief"][::-1]
    assert (found == 0.5).tolist() == [True, False, True, False, True]


@pytest.mark.parametrize("model", ["bayes", "social"])
def test_a_long_run_of_growls_can_be_undone(model):
    steps = listening([("GL", "S")] * 100 + [("GR", "S")] * 100)
    found = tomfit.tiger.beliefs(steps, model, partner_opens=0)["belief"]
    assert found.iloc[-1] == pytest.approx(0.5)


@given(
    st.lists(st.tuples(st.sampled_from(["GL", "GR"]), st.sampled_from("SC")), min_size=1),
    st.sampled_from(["beta", "bayes", "social"]),
    st.floats(0, 1),
)
def test_mirroring_the_growls_mirrors_the_belief(hints, model, opens):
    steps = listening(hints)
    mirrored = steps.replace({"growl": {"left": "right", "right": "left"}})
    one, other = (tomfit.tiger.beliefs(x, model, partner_opens=opens) for x in (steps, mirrored))
    np.testing.assert_allclose(one["belief"] + other["belief"], 1, atol=1e-12)


def cumulative_logit(belief, slope, centre, half_width):
    at_most = [expit(slope * (centre + side * half_width - belief)) for side in (-1, 1)]
    return {
        "open_left": at_most[0],
        "listen": at_most[1] - at_most[0],
        "open_right": 1 - at_most[1],
    }


def test_predict_gives_the_ordered_logit_and_scores_no_time_out():
    values = {"slope": 9, "centre": 0.47, "half_width": 0.2}
    steps = tomfit.tiger.simulate("bayes", pairs=1, context="alone", parameters=values)
    steps["timed_out"] = (steps["action"] == "listen") & (steps["round"] % 5 == 0)
    found = tomfit.predict(steps, "bayes", values, game="tiger")
    beliefs = tomfit.tiger.beliefs(steps.drop(columns="timed_out"), "bayes")["belief"]
    expected = [
        np.nan if late else cumulative_logit(belief, **values)[action]
        for belief, action, late in zip(beliefs, steps["action"], steps["timed_out"], strict=True)
    ]
    assert steps["timed_out"].any()
    np.testing.assert_allclose(found["probability"], expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("model", "slope", "half_width", "rounds"),
    [
        ("beta", 3, 0.1, 40),
        ("bayes", 100, 0.3, 300),
        ("social", 25, 0.25, 60),
        ("bayes", 50, 0.6, 80),
    ],
)
def test_evidence_and_parameters_match_brute_force(model, slope, half_width, rounds):
    values = {"slope": slope, "half_width": half_width}
    steps = tomfit.tiger.simulate(model, "nash", rounds, pairs=1, parameters=values)
    hers = tomfit.tiger.beliefs(steps, model).query("strategy == @model")
    shares = [(np.arange(points) + 0.5) / points for points in (40, 110, 150)]
    axes = np.ix_(2 * 64 ** shares[0], 0.2 + 0.6 * shares[1], 0.6 * shares[2])
    likelihood = sum(
        count * np.log(np.maximum(cumulative_logit(belief, *axes)[action], 1e-300))
        for (belief, action), count in hers.value_counts(["belief", "action"]).items()
    )
    masses = likelihood + norm.logpdf(axes[1], 0.5, 0.05) + np.log(0.6 / likelihood.size)
    fit = tomfit.fit(steps, "tiger", [model]).iloc[0]
    assert fit["error"] <= 0.05
    assert fit["log_evidence"] == pytest.approx(logsumexp(masses), abs=0.05)
    assert fit["max_log_likelihood"] >= likelihood.max() - 0.1
    assert fit["chance_log_likelihood"] == pytest.approx(-rounds * np.log(3))
    weights = np.exp(masses - logsumexp(masses))
    found = tomfit.fit_parameters(steps, "tiger", [model])[:3]
    for axis, row in zip(axes, found.itertuples(), strict=True):
        assert row.mean == pytest.approx((weights * axis).sum(), abs=(row.upper - row.lower) / 20)


def test_fixed_parameters_give_the_plain_likelihood():
    values = {"slope": 9, "centre": 0.47, "half_width": 0.2}
    steps = tomfit.tiger.simulate("beta", pairs=1, context="alone", parameters=values)
    priors = {name: {"fixed": value} for name, value in values.items()}
    fit = tomfit.fit(steps, "tiger", ["beta"], priors=priors).iloc[0]
    expected = np.log(tomfit.predict(steps, "beta", values, game="tiger")["probability"]).sum()
    assert fit["log_evidence"] == pytest.approx(expected)
    assert fit["free_parameters"] == 0


def test_a_pair_fitted_alone_gets_what_it_gets_in_company():
    steps = tomfit.tiger.simulate("social", rounds=40, pairs=3, blocks=2)
    together = tomfit.fit(steps.sample(frac=1, random_state=0), "tiger")
    apart = pd.concat(tomfit.fit(rows, "tiger") for _, rows in steps.groupby("pair"))
    assert together["log_evidence"].tolist() == apart["log_evidence"].tolist()


def test_each_partner_has_a_rate_of_her_own():
    def with_partner(name, half_width, block):
        steps = tomfit.tiger.simulate(
            "social", "bayes", 40, 1, partner_parameters={"half_width": half_width, "slope": 30}
        )
        subjects = np.where(steps["strategy"] == "social", "her", name)
        return steps.assign(subject=subjects, pair=name, block=block)

    first, second = with_partner("hasty", 0.01, 1), with_partner("patient", 0.45, 2)
    together = tomfit.tiger.beliefs(pd.concat([first, second]), "social")["belief"]
    rate = (second.query("subject == 'her'")["partner_action"] != "listen").mean()
    apart = tomfit.tiger.beliefs(second, "social", partner_opens=rate)["belief"]
    np.testing.assert_allclose(together[80:120], apart[:40])


@pytest.mark.parametrize("context", ["competitive", "Alone"])
def test_beliefs_reads_a_table_as_predict_does(context):
    steps = tomfit.tiger.simulate("nash", rounds=30, pairs=2, context=context).assign(
        context=context
    )
    steps["partner_action"] = steps["partner_action"].where(steps["action"] != "listen")
    values = {"slope": 9, "centre": 0.5, "half_width": 0.2}
    expected = tomfit.predict(steps, "social", values, game="tiger")["belief"]
    assert tomfit.tiger.beliefs(steps, "social")["belief"].equals(expected)
    with pytest.raises(tomfit.TomfitError, match="rounds are missing"):
        tomfit.tiger.beliefs(steps[steps["round"] != 3], "bayes")


def test_a_partner_who_is_seen_only_at_openings_has_no_observed_rate():
    steps = tomfit.tiger.simulate("nash", rounds=30, pairs=1)[:30]
    steps["partner_action"] = steps["partner_action"].where(steps["action"] != "listen")
    with pytest.raises(tomfit.TomfitError, match="in which these subjects listened"):
        tomfit.fit(steps, "tiger", ["social"])
