"""Answer one question about one side's players, as tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tomfit.analyses.adequacy import AdequacySettings
from tomfit.analyses.effects.grids import own_grids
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
from tomfit.study.noise_bands import banded_evidence
from tomfit.tables import Tables, tidy


@dataclass(frozen=True)
class Side:
    """The subjects, or their opponents."""

    # Of the fitted strategies, and of any challengers.
    evidence: pd.DataFrame
    units: Units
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
    matrix = matrix.loc[covariates.index[is_used]]

    if question.strategy:
        strategy = with_parameters(settings, question.strategy)
        effects, curves, estimates = _on_parameters(strategy, matrix, terms, side, settings)
    else:
        effects, curves, estimates = _on_use_of_mind(matrix, terms, side, settings)
    effects["left_out"] = [covariates.index[~is_used].unique("subject").tolist()] * len(effects)
    estimates = estimates.join(evidence["group"].groupby(level="subject").first(), on="subject")
    tables = {"effects": effects, "effect_curves": curves, "player_estimates": estimates}
    return {name: table.assign(player=evidence["player"].iloc[0]) for name, table in tables.items()}


def _on_use_of_mind(
    matrix: pd.DataFrame, terms: list[Term], side: Side, settings: AdequacySettings
) -> list[pd.DataFrame]:
    """Return the effects, curves and estimates. `matrix` has the evidence of the terms' units."""

    units = _units_of(side, matrix.index)
    banded = {
        name: banded_evidence(units, settings.named(name), evidence.to_numpy())
        for name, evidence in matrix.items()
    }

    def among(names: list[str]) -> Outcomes:
        is_of_mind, design = np.isin(names, strategies_of_mind(settings)), design_of(terms)
        evidence = [banded[name] for name in names]
        return use_of_mind(evidence, is_of_mind, design, settings.seed, Effort())

    outcomes = among(settings.names)
    effects, curves = effects_and_curves(outcomes, terms, side.pairs)
    if len(matrix.columns) > len(settings.names):
        checked_effects, checked_curves = effects_and_curves(among([*banded]), terms, side.pairs)
        effects = effects.join(checked_effects.add_prefix("checked_"))
        effects["converged"] &= effects["checked_converged"]
        curves = curves.join(checked_curves.add_prefix("checked_"))
    return [effects, curves, _estimates(outcomes, matrix.index)]


def _on_parameters(
    strategy: Strategy,
    matrix: pd.DataFrame,
    terms: list[Term],
    side: Side,
    settings: AdequacySettings,
) -> list[pd.DataFrame]:
    grids = own_grids(settings.built_game, _units_of(side, matrix.index), strategy)
    outcomes = parameters_of(strategy, grids, design_of(terms), settings.seed, Effort())
    effects, curves = effects_and_curves(outcomes, terms, side.pairs)
    is_beaten = matrix[settings.names].max(axis=1) - matrix[strategy.name] > NEAR_TIE
    effects["doubtful"] = is_beaten.groupby(level="subject").any().sum()
    effects["guessing"] = outcomes.estimates["guessing"].mean()
    tables = effects, curves, _estimates(outcomes, matrix.index)
    return [table.assign(strategy=strategy.name) for table in tables]


def _units_of(side: Side, names: pd.MultiIndex) -> Units:
    chosen = pd.MultiIndex.from_frame(side.units.names[UNIT].astype(str)).get_indexer(names)
    return Units(side.units.names.iloc[chosen], side.units.histories.chosen(chosen))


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
