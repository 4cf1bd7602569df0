"""The tables about populations whose players may switch."""

from tomfit.tables import schema, with_interval

_POPULATION = "player group condition"

POPULATION_SCHEMAS = {
    "switching_prevalence": schema(
        _POPULATION,
        f"{with_interval('switching')} {with_interval('changing_strategy')}",
        "subjects changes_strategy changes_parameters changes_either no_change_found",
        "converged",
    ),
    "switching_shares": schema(
        f"{_POPULATION} kind name", "share lower upper", "step subjects", "converged"
    ),
    "switching_trends": schema(
        f"{_POPULATION} family verdict",
        f"{with_interval('early')} {with_interval('late')} {with_interval('change')}",
        "early_step late_step subjects",
        "converged",
    ),
}
