"""Recovery: how well a design tells simulated players of known strategies apart."""

from pathlib import Path

from tomfit.analyses.analysis import Analysis
from tomfit.analyses.group import SELECTION_REFERENCES
from tomfit.analyses.methods import sources_of
from tomfit.analyses.recovery import summary, switching_text, text
from tomfit.analyses.recovery.assessment import Assessment, assessments
from tomfit.analyses.recovery.classification import proportion
from tomfit.analyses.recovery.pools import Pool, seconds_a_subject
from tomfit.analyses.recovery.preparing import prepare
from tomfit.analyses.recovery.reducing import reduce_players
from tomfit.analyses.recovery.schemas import SCHEMAS, table_names
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.analyses.recovery.simulation.recorded import describe
from tomfit.analyses.recovery.simulation.recover import recover
from tomfit.analyses.recovery.simulation.samples import POOL_PLAYERS
from tomfit.analyses.recovery.simulation.sweeps import (
    FITTED,
    Actor,
    Recovery,
    Share,
    Simulation,
    Sweep,
)
from tomfit.analyses.recovery.simulation.world_building import build_world
from tomfit.analyses.recovery.simulation.worlds import PlayerSpec, World
from tomfit.analyses.recovery.tables import assess, assessing_seconds

__all__ = [
    "ANALYSIS",
    "FITTED",
    "POOL_PLAYERS",
    "Actor",
    "Assessment",
    "PlayerSpec",
    "Pool",
    "Recovery",
    "RecoverySettings",
    "Share",
    "Simulation",
    "Sweep",
    "World",
    "assessments",
    "build_world",
    "proportion",
    "seconds_a_subject",
]


def _helpers() -> dict[str, object]:
    from tomfit.analyses.recovery import figures

    return {"summary": summary, "text": text, "switching_text": switching_text, "figures": figures}


ANALYSIS = Analysis(
    name="recovery",
    schemas=SCHEMAS,
    compute=lambda job: {name: job.table(name) for name in table_names(job.config.designs)},
    settings=RecoverySettings,
    applies=lambda config: bool(config.designs),
    prepare=prepare,
    stages={"describe": describe, "recover": recover, "reduce": reduce_players, "assess": assess},
    cpu_seconds={"assess": assessing_seconds},
    caveats=text.caveats,
    answer=lambda findings: [text.short_answer(findings)],
    closing=text.closing,
    terminal=text.terminal,
    methods=text.methods,
    references=lambda config: [*SELECTION_REFERENCES, *sources_of(config.further_strategies)],
    template=Path(__file__).with_name("report.html.jinja"),
    helpers=_helpers,
    position=90,
)
