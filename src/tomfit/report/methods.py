"""A methods paragraph, and its references, from the settings of a run."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from tomfit.errors import listed
from tomfit.report.answer import simulations
from tomfit.strategies.strategy import Strategy
from tomfit.tiger.hierarchy.model import PRIORS, SHIFT_PRIOR, WIDTH_PRIOR

_REFERENCES = {
    "de Weerd": "de Weerd, H., Diepgrond, D. and Verbrugge, R. Estimating the use of higher-order "
    "theory of mind using computational agents.",
    "Devaine": "Devaine, M., Hollard, G. and Daunizeau, J. (2014). The social Bayesian brain: Does "
    "mentalizing make a difference when we learn? PLoS Computational Biology 10(12), e1003992.",
    "Gmytrasiewicz": "Gmytrasiewicz, P. J. and Doshi, P. (2005). A framework for sequential "
    "planning in multi-agent settings. Journal of Artificial Intelligence Research. "
    "doi:10.1613/jair.1579.",
    "Kumar": "Kumar, S. A., Rusch, T., Doshi, P., Spezio, M. and Gläscher, J. Modeling cooperation "
    "and competition in the Tiger Task.",
    "Rigoux": "Rigoux, L., Stephan, K. E., Friston, K. J. and Daunizeau, J. (2014). Bayesian model "
    "selection for group studies - revisited. NeuroImage 84, 971-985.",
    "Stephan": "Stephan, K. E., Penny, W. D., Daunizeau, J., Moran, R. J. and Friston, K. J. "
    "(2009). Bayesian model selection for group studies. NeuroImage 46(4), 1004-1017.",
}
# The source of the strategies whose names start so.
_SOURCES = {
    ("nash", "biased", "other_regarding", "self_regarding", "tom"): "de Weerd et al.",
    ("bayes_tom",): "Devaine et al., 2014",
    ("beta", "bayes", "social"): "Kumar et al.",
    ("pomdp", "ipomdp"): "Gmytrasiewicz and Doshi, 2005",
}

Settings = Mapping[str, Any]


def paragraph(
    tables: Mapping[str, pd.DataFrame], provenance: Settings, strategies: list[Strategy]
) -> str:
    config, versions = provenance["config"], provenance["versions"]
    libraries = [f"{name} {number}" for name, number in versions.items() if name != "tomfit"]
    return " ".join(
        [
            *_task(config),
            *_strategies(config, strategies),
            *_inference(config),
            *_hierarchy(config, tables),
            *_recovery(tables),
            *_planning(config),
            f"The analysis used tomfit {versions['tomfit']} ({', '.join(libraries)}), "
            f"with the seed {provenance['seed']}.",
        ]
    )


def references(text: str) -> list[str]:
    return [entry for author, entry in _REFERENCES.items() if author in text]


def _task(config: Settings) -> Iterator[str]:
    moves = "Recorded moves" if config["data"] else "Simulated moves"
    if config["game"] != "tiger":
        game = config["game"] if isinstance(config["game"], str) else "a custom matrix game"
        yield f"{moves} in {game.replace('_', ' ')} were modelled, learning anew in each block."
        return
    tiger = config["tiger"]
    changes = [
        f"{hint}s right {100 * tiger[hint]:g}% of the time"
        for hint in ("growl", "creak")
        if tiger[hint]
    ]
    changes += [
        f"{one if isinstance(one, str) else 'custom'} payoffs in the context {context}"
        for context, one in tiger["payoffs"].items()
    ]
    yield (
        f"{moves} in the Tiger Task (Kumar et al.) were modelled under the {tiger['rules']} rules"
        f"{f', with {listed(changes)}' * bool(changes)}."
    )


def _strategies(config: Settings, strategies: list[Strategy]) -> Iterator[str]:
    by_source: dict[str, list[str]] = {}
    priors: dict[tuple[str, str], list[str]] = {}
    for strategy in strategies:
        name = strategy.name
        sources = (text for starts, text in _SOURCES.items() if name.rstrip("0123456789") in starts)
        is_built_in = name in config["strategies"]
        by_source.setdefault(next(sources, "") * is_built_in, []).append(name)
        on_simplex = {one for simplex in strategy.simplexes if len(simplex) > 1 for one in simplex}
        for key, parameter in strategy.parameters.items():
            prior = (
                ("bias", "a flat Dirichlet") if key in on_simplex else (key, str(parameter.prior))
            )
            priors.setdefault(prior, []).append(name)
    groups = [
        listed(names, 99) + f" ({source})" * bool(source) for source, names in by_source.items()
    ]
    yield f"The strategies were {'; '.join(groups)}."
    keys = [key for key, _ in priors]
    stated = [
        key + f" of {listed(dict.fromkeys(names), 99)}" * (keys.count(key) > 1) + f" {prior}"
        for (key, prior), names in priors.items()
    ]
    if stated:
        yield f"The priors were: {'; '.join(stated)}."
    names = {strategy.name for strategy in strategies}
    if any(name[:3] == "tom" and name[3:].isdecimal() and int(name[3:]) > 2 for name in names):
        yield f"A modelled opponent trusted her {config['opponent_confidence']} order (Eq. 8)."
    yield from _tiger_options(config["tiger"], names) if config["game"] == "tiger" else []


def _tiger_options(tiger: Settings, names: set[str]) -> Iterator[str]:
    beliefs, planners = tiger["beliefs"], tiger["planners"]
    if "beta" in names:
        yield f"The beta belief started from counts of {beliefs['beta_prior']:g}."
    if "social" in names:
        rate = beliefs["partner_opens"]
        yield (
            f"The social belief took the {beliefs['first']} first, updated on "
            f"{beliefs['updates_on'].replace('_', ' ')}, and had the partner open at "
            f"{'her observed rate' if rate is None else f'a rate of {rate:g}'}."
        )
    if any("pomdp" in name for name in names):
        yield (
            f"Planners had a rolling horizon of {planners['horizon']} and a discount of "
            f"{planners['discount']:g}, and their modelled partners acted at random "
            f"{100 * planners['partner_noise']:g}% of the time."
        )
    if tiger["score_predictions"]:
        yield "Predictions of the partner's action were scored beside the actions."


def _inference(config: Settings) -> Iterator[str]:
    grid = (
        f"on a grid refined to an estimated error of {config['tolerance']:g} nats"
        if config["tolerance"]
        else "on the base grid, without refinement"
    )
    yield (
        "Each player's evidence in each condition was her likelihood integrated over the prior, "
        f"in closed form or {grid}."
    )
    prior = config["bms"]["prior"]
    count = prior if isinstance(prior, str) else f"{prior:g}"
    yield (
        "Frequencies and protected exceedance probabilities came from random-effects Bayesian "
        "model selection (Stephan et al., 2009; Rigoux et al., 2014), by sequential Monte Carlo, "
        f"with a Dirichlet prior count of {count} for each strategy or family."
    )


def _hierarchy(config: Settings, tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    if "tiger_comparison" in tables and len(fits := tables["tiger_comparison"]):
        sampling = config["hierarchy"]
        yield (
            f"Hierarchical ordered logits ({len(fits)} in all) were sampled by NUTS, in "
            f"{sampling['chains']} chains of {sampling['draws']:,} draws after "
            f"{sampling['warmup']:,} of warm-up, and compared by PSIS-LOO."
        )
        priors = dict(zip(("log slope", "centre", "log half-width"), PRIORS, strict=True))
        for form in sorted(set(fits.loc[fits["model"] > 1, "form"])):
            priors[f"{form} coefficients"] = WIDTH_PRIOR if form == "width" else SHIFT_PRIOR
        stated = [
            f"{name} N({one.mean:.3g}, {one.deviation:g}) and {one.spread:g}"
            for name, one in priors.items()
        ]
        yield (
            "Subjects were normal around their context's mean, and correlated with their partners. "
            "The priors of the means, and the scales of the half-normal priors of the spreads, "
            f"were: {'; '.join(stated)}."
        )


def _recovery(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    if "designs" in tables:
        designs = tables["designs"]
        which = (
            simulations(designs["design"].iloc[0])
            if len(designs) == 1
            else f"each of {len(designs)} simulated designs"
        )
        least, most = designs["players"].min(), designs["players"].max()
        players = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        yield (f"Recovery was checked by fitting {players} players of known strategies in {which}.")


def _planning(config: Settings) -> Iterator[str]:
    if plan := config["plan"]:
        populations = [
            listed((f"{name} {share:g}" for name, share in shares.items()), 99)
            for shares in (plan["population"], plan["other_population"])
            if shares
        ]
        yield (
            f"Power was estimated from {plan['studies']:,} simulated studies at each of "
            f"{listed(plan['subjects'], 99)} subjects, drawn from those players in the proportions "
            f"{', and for a second group '.join(populations)}. The target was a power of "
            f"{plan['power']:g} with at most {plan['false_alarm']:g} false alarms."
        )
