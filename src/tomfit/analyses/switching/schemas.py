"""The tables about single players who may switch."""

import pyarrow as pa

from tomfit.tables import schema

_UNIT = "player subject group condition"
_ROUNDS = pa.unify_schemas(
    [
        schema(f"{_UNIT} block", whole="round step"),
        schema("strategy", "probability predicted taken_up"),
    ]
)

SCHEMAS = {
    "switching": pa.unify_schemas(
        [
            schema(
                f"{_UNIT} verdict",
                "log_bayes_factor rate switches strategy_changes parameter_changes",
                "rounds",
            ),
            schema("from_strategy to_strategy change_block", "such_changes", "change_round"),
            schema(
                real="log_evidence steady_log_evidence parameter_change_log_evidence "
                "strategy_change_log_evidence"
            ),
        ]
    ),
    "switching_rounds": _ROUNDS,
}
# For the report alone.
EXAMPLES = pa.unify_schemas([_ROUNDS, schema("action other_action")])
