"""The second stage of a `recover` job, which reduces its players to a few counts.

The first POOL_PLAYERS of each generator are left to the rule `assess`, which reads them anyway. So
a study that has no others keeps its jobs, however it is judged.
"""

import json
from collections.abc import Iterator, Mapping

from tomfit.analyses.job import Job
from tomfit.analyses.recovery.scores import Cards, read_scores
from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.analyses.recovery.simulation.recover import PIECES
from tomfit.analyses.recovery.simulation.samples import POOL_PLAYERS, samples_of
from tomfit.files import write_record
from tomfit.store.series import Series, batches

# It names the files of the first players, and has the others' scorecards for each design.
SUMMARY = "summary.json"
_BATCH = 20_000


def reduce_players(job: Job) -> None:
    pieces = json.loads(job.output(PIECES).read_text())
    stored = {key: Series(key, names=names) for key, names in pieces.items()}
    designs = job.run.cases["recover"][job.wildcards["key"]]["reduced_for"]
    summary = {
        "pieces": {
            key: [path.name for path in series.holding(range(POOL_PLAYERS))]
            for key, series in stored.items()
        },
        "scorecards": {
            scoring: [card.record for card in _scorecards(job, job.config.designs[index], stored)]
            for scoring, index in designs.items()
        },
    }
    write_record(job.output(SUMMARY), summary)


def _scorecards(job: Job, design: Design, stored: Mapping[str, Series]) -> Iterator[Cards]:
    workload, samples = job.run.workloads["recover"][job.wildcards["key"]], samples_of(design)
    for judgement in design.judgements():
        card = Cards(design)
        for position, players in workload.within(job.part).items():
            # Only the design's own generators and switchers, which come first, can have so many.
            for batch in batches(range(max(players.start, POOL_PLAYERS), players.stop), _BATCH):
                scores = read_scores(stored, workload.cohorts[position], batch, *judgement)
                card.enter(scores, position, samples[position], job.config.seed)
        yield card
