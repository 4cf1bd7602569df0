"""The registry of analyses."""

from importlib import import_module

from tomfit.analyses.analysis import Analysis

# Each has a record named ANALYSIS, and may build on those above it. Methods, warnings and the
# terminal follow this order.
_MODULES = [
    "tomfit.analyses.evidence",
    "tomfit.analyses.group",
    "tomfit.analyses.adequacy",
    "tomfit.analyses.effects",
    "tomfit.analyses.switching",
    "tomfit.tiger.analysis",
    "tomfit.analyses.players",
    "tomfit.analyses.recovery",
    "tomfit.analyses.power",
]

ANALYSES: list[Analysis] = [import_module(module).ANALYSIS for module in _MODULES]
