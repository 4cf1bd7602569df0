"""Say why a run has work to do, by setting it beside the folder's last run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tomfit.errors import listed
from tomfit.files import read_record
from tomfit.store.run import RUN, Run
from tomfit.store.workloads import Cohort
from tomfit.workflow.folder.cleaning import EARLIER_RECORD
from tomfit.workflow.preview.estimate import AbsentFits


def reasons(run: Run, out: Path, absent: AbsentFits) -> list[str]:
    last = Run.of(read_record(out / RUN))
    if last is None and (out / EARLIER_RECORD).exists():
        return ["An earlier release of tomfit made the folder's last run."]
    if last is None:
        return ["This is the first run in the folder."]
    found = [
        *_strategies(run, last, absent),
        *_shards(run, last, absent),
        *_simulated_players(run, last, absent),
    ]
    if _has_lost_fits(last, absent):
        found.append("Some fits of the last run were not finished, or are damaged.")
    found += _results(run, last)
    return found or ["Some files of the last run were not finished, or are damaged or gone."]


def _changed(now: Mapping[str, Any], before: Mapping[str, Any]) -> list[str]:
    return [name for name in now if now[name] != before.get(name)]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _cohorts(run: Run, is_simulated: bool) -> list[Cohort]:
    workloads = [
        workload for workload in run.all_workloads if workload.is_simulated == is_simulated
    ]
    return [cohort for workload in workloads for cohort in workload.cohorts]


def _strategies(run: Run, last: Run, absent: AbsentFits) -> Iterator[str]:
    before = last.fit_causes
    for name, causes in run.fit_causes.items():
        if not (absent.recorded_rounds[name] or absent.simulated_players[name]):
            continue
        if name not in before:
            yield f"{name}: it is new."
        elif changed := _changed(causes, before[name]):
            yield f"{name}: {' and '.join(changed)} changed."


def _shards(run: Run, last: Run, absent: AbsentFits) -> Iterator[str]:
    earlier = {shard.name: {fit.variant for fit in shard.fits} for shard in _cohorts(last, False)}
    changed, sides = set(), set()
    for shard in _cohorts(run, False):
        lacking = {fit.variant for fit in shard.fits if fit.key in absent.gaps}
        if shard.name in earlier:
            sides |= lacking - earlier[shard.name]
        elif lacking:
            changed.add(shard.name)
    if changed:
        whose = "its" if len(changed) == 1 else "their"
        yield f"{len(changed):,} of {_counted(len(run.shards), 'shard')}: {whose} trials changed."
    yield from (f"The {side}s' side: it is new." for side in sorted(sides))


def _simulated_players(run: Run, last: Run, absent: AbsentFits) -> Iterator[str]:
    earlier = _cohorts(last, True)
    more, redone = 0, Counter[str]()
    for cohort in _cohorts(run, True):
        had = max((other.size for other in earlier if other.causes == cohort.causes), default=0)
        # Beyond those that the last run had. Gaps among these have reasons of their own.
        count = max(
            sum(len(range(max(gap.start, had), gap.stop)) for gap in absent.gaps.get(fit.key, []))
            for fit in cohort.fits
        )
        if had:
            more += count
        elif count:
            alike = [other for other in earlier if other.name == cohort.name]
            changes = [_changed(cohort.causes, other.causes) for other in alike]
            fewest: list[str] = min(changes, key=len, default=[])
            nearest = " and ".join(fewest)
            redone[f"{nearest} changed" if nearest else "they are new"] += count
    if more:
        yield f"{_counted(more, 'more simulated player')}."
    yield from (f"{_counted(count, 'simulated player')}: {why}." for why, count in redone.items())


def _has_lost_fits(last: Run, absent: AbsentFits) -> bool:
    cohorts = [cohort for workload in last.all_workloads for cohort in workload.cohorts]
    fits = [fit for cohort in cohorts for fit in cohort.fits]
    return any(gap.start < fit.size for fit in fits for gap in absent.gaps.get(fit.key, []))


def _results(run: Run, last: Run) -> Iterator[str]:
    now, before = run.provenance, last.provenance
    changes = []
    if settings := _changed(now["config"], before["config"]):
        changes.append(f"the config ({' and '.join(settings)})")
    for files in ("inputs", "strategy_sources"):
        names = {*now[files], *before[files]}
        changes += sorted(name for name in names if now[files].get(name) != before[files].get(name))
    if (now["versions"], now["source"]) != (before["versions"], before["source"]):
        changes.append("the software")
    if changes:
        yield f"Results: {listed(changes, 5)} changed."
