"""Answer one question about one side's players, as tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from tomfit.analyses.adequacy import AdequacySettings
from tomfit.analyses.effects.outcomes import Outcomes, parameters_of, use_of_mind
from tomfit.analyses.effects.schemas import SCHEMAS
from tomfit.analyses.effects.settings import EffectQuestion, strategies_of_mind, with_parameters
from tomfit.analyses.effects.summaries import effects_and_curves
from tomfit.analyses.effects.terms import Term, design_of, terms_of
from tomfit.analyses.group import NEAR_TIE
from tomfit.data.trials import UNIT
from tomfit.data.units import Units
from tomfit.inference.chains import Effort
from tomfit.strategies.strategy import Strategy
from tomfit.study.own_grids import own_grids
from tomfit.tables import Tables, tidy

# The columns that are given with the challengers too.
_CHECKED = ["effect", "lower", "upper", "widening"]


@dataclass(frozen=True)
class Side:
    """The subjects, or their opponents."""

    # Of the fitted strategies, and of any challengers.
    evidence: pd.DataFrame
    # Only effects on parameters pay for reading the rounds.
    units: Callable[[], Units]
    covariates: pd.DataFrame
    pairs: Mapping[str, int]


def effect_tables(
    questions: list[EffectQuestion], sides: list[Side], settings: AdequacySettings
) -> Tables:
    answers = [
        {name: table.assign(question=number) for name, table in answer.items()}
        for number, question in enumerate(questions, start=1)
        for answer in (_answer(question, side, settings) for side in sides)
    ]
    return {name: _joined(name, [answer[name] for answer in answers]) for name in answers[0]}


def _joined(name: str, parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Columns that do not apply to a question are empty in its rows."""
    schema = SCHEMAS[name]
    empty = dict.fromkeys(schema.names)
    return tidy(schema, [empty | row for part in parts for row in part.to_dict("records")])


def _answer(question: EffectQuestion, side: Side, settings: AdequacySettings) -> Tables:
    evidence = side.evidence.astype({"subject": str, "group": str, "condition": str})
    evidence = evidence.set_index(UNIT)
    matrix = evidence[evidence["rounds"] > 0].pivot(columns="strategy", values="log_evidence")
    covariates = side.covariates[question.by]
    is_used = covariates.notna().all(axis=1) & covariates.index.isin(matrix.index)
    terms = terms_of(covariates[is_used], question.reference)
    used = covariates.index[is_used]
    fitted, labels = matrix.loc[used, settings.names], {"player": evidence["player"].iloc[0]}

    if question.strategy:
        strategy = with_parameters(settings, question.strategy)
        outcomes = _parameters(strategy, side.units(), terms, settings)
        effects, curves = effects_and_curves(outcomes, terms, side.pairs)
        is_beaten = fitted.max(axis=1) - fitted[strategy.name] > NEAR_TIE
        effects["doubtful"] = is_beaten.groupby(level="subject").any().sum()
        effects["guessing"] = outcomes.estimates["guessing"].mean()
        labels["strategy"] = strategy.name
    else:
        outcomes = _use_of_mind(fitted, terms, settings)
        effects, curves = effects_and_curves(outcomes, terms, side.pairs)
        if matrix.shape[1] > fitted.shape[1]:
            challenged = _use_of_mind(matrix.loc[used], terms, settings)
            more_effects, more_curves = effects_and_curves(challenged, terms, side.pairs)
            effects = effects.join(more_effects[_CHECKED].add_prefix("checked_"))
            effects["converged"] &= more_effects["converged"]
            curves = curves.join(more_curves[["mean", "lower", "upper"]].add_prefix("checked_"))

    effects["left_out"] = [covariates.index[~is_used].unique("subject").tolist()] * len(effects)
    groups = evidence["group"].groupby(level="subject").first()
    estimates = _estimates(outcomes, used).join(groups, on="subject")
    tables = {"effects": effects, "effect_curves": curves, "player_estimates": estimates}
    return {name: table.assign(**labels) for name, table in tables.items()}


def _use_of_mind(matrix: pd.DataFrame, terms: list[Term], settings: AdequacySettings) -> Outcomes:
    is_of_mind = matrix.columns.isin(strategies_of_mind(settings))
    return use_of_mind(matrix.to_numpy(), is_of_mind, design_of(terms), settings.seed, Effort())


def _parameters(
    strategy: Strategy, units: Units, terms: list[Term], settings: AdequacySettings
) -> Outcomes:
    used = terms[0].values.index
    chosen = pd.MultiIndex.from_frame(units.names[UNIT].astype(str)).get_indexer(used)
    members = Units(units.names.iloc[chosen], units.histories.chosen(chosen))
    grids = own_grids(settings.built_game, members, strategy)
    return parameters_of(strategy, grids, design_of(terms), settings.seed, Effort())


def _estimates(outcomes: Outcomes, units: pd.MultiIndex) -> pd.DataFrame:
    table = units.repeat(len(outcomes.names)).to_frame(index=False)
    columns = {name: values.ravel() for name, values in outcomes.estimates.items()}
    return table.assign(outcome=outcomes.names * len(units), **columns)


def covariate_table(covariates: pd.DataFrame) -> pd.DataFrame:
    parts = [
        values.rename("value" if values.dtype == float else "level").reset_index().assign(term=name)
        for name, values in covariates.items()
    ]
    return _joined("covariates", parts)
