"""Say why a run has work to do, by setting its plan beside that of the folder's last run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from tomfit.errors import listed
from tomfit.pipeline.backlog import Backlog
from tomfit.pipeline.folder import Plan
from tomfit.pipeline.keys import Causes


def reasons(plan: Plan, last: Plan | None, backlog: Backlog) -> list[str]:
    if last is None:
        return ["This is the first run in the folder."]
    found = [
        *_strategies(plan, last, backlog),
        *_shards(plan, last, backlog),
        *_simulated_players(plan, last, backlog),
    ]
    if _has_lost_fits(last, backlog):
        found.append("Some fits of the last run were not finished, or are damaged.")
    found += _results(plan, last)
    return found or ["Some files of the last run were not finished, or are damaged or gone."]


def _changed(now: Mapping[str, Any], before: Mapping[str, Any]) -> str:
    return " and ".join(name for name in now if now[name] != before.get(name))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _fit_causes(plan: Plan, name: str) -> list[Causes]:
    """Return a strategy's causes for recorded trials and for each design, as far as it has any."""
    found = [plan["recorded_causes"].get(name)] + [
        fits.get(name) for design in plan["designs"] for fits in design["fit_causes"].values()
    ]
    return [causes for causes in found if causes]


def _strategies(plan: Plan, last: Plan, backlog: Backlog) -> Iterator[str]:
    for name in plan["strategies"]:
        if not (backlog.recorded_rounds[name] or backlog.simulated_players[name]):
            continue
        now, before = _fit_causes(plan, name)[0], _fit_causes(last, name)
        if not before:
            yield f"{name}: it is new."
        # Recorded and simulated fits have different code, so only like is compared with like.
        elif bool(plan["data"]) == bool(last["data"]) and (causes := _changed(now, before[0])):
            yield f"{name}: {causes} changed."


def _shards(plan: Plan, last: Plan, backlog: Backlog) -> Iterator[str]:
    changed, sides = 0, set()
    for name, shard in plan["shards"].items():
        lacking = {side for side, keys in shard["fits"].items() if backlog.absent.keys() & keys}
        if name in last["shards"]:
            sides |= lacking - last["shards"][name]["fits"].keys()
        elif lacking:
            changed += 1
    if changed:
        total = _counted(len(plan["shards"]), "shard")
        yield f"{changed:,} of {total}: {'its' if changed == 1 else 'their'} trials changed."
    yield from (f"The {side}s' side: it is new." for side in sorted(sides))


def _simulated_players(plan: Plan, last: Plan, backlog: Backlog) -> Iterator[str]:
    earlier = [
        (name, world, design["players"])
        for design in last["designs"]
        for name, world in design["worlds"]
    ]
    more, redone = 0, Counter[str]()
    for design in plan["designs"]:
        for (name, world), keys in zip(design["worlds"], design["keys"], strict=True):
            gaps = [backlog.absent.get(key, []) for fits in keys["fits"].values() for key in fits]
            if had := max((players for _, one, players in earlier if one == world), default=0):
                more += max(
                    sum(len(range(max(gap.start, had), gap.stop)) for gap in one) for one in gaps
                )
            elif count := max(sum(map(len, one)) for one in gaps):
                changes = [_changed(world, one) for other, one, _ in earlier if other == name]
                nearest = min(changes, key=lambda words: words.count(" and "), default="")
                redone[f"{nearest} changed" if nearest else "they are new"] += count
    if more:
        yield f"{_counted(more, 'more simulated player')}."
    yield from (f"{_counted(count, 'simulated player')}: {why}." for why, count in redone.items())


def _has_lost_fits(last: Plan, backlog: Backlog) -> bool:
    recorded = (keys for shard in last["shards"].values() for keys in shard["fits"].values())
    return any(backlog.absent.keys() & keys for keys in recorded) or any(
        gap.start < design["players"]
        for design in last["designs"]
        for keys in design["keys"]
        for fits in keys["fits"].values()
        for key in fits
        for gap in backlog.absent.get(key, [])
    )


def _results(plan: Plan, last: Plan) -> Iterator[str]:
    now, before = plan["provenance"], last["provenance"]
    changes = []
    if settings := _changed(now["config"], before["config"]):
        changes.append(f"the config ({settings})")
    for files in ("inputs", "strategy_sources"):
        names = {*now[files], *before[files]}
        changes += sorted(one for one in names if now[files].get(one) != before[files].get(one))
    if (now["versions"], now["source"]) != (before["versions"], before["source"]):
        changes.append("the software")
    if changes:
        yield f"Results: {listed(changes, 5)} changed."
