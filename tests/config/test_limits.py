"""A config past a limit is refused with that limit, and one that is merely large is not."""

import re

import pytest
from making import ROOT
from studies import in_process, run_of

from tomfit.config.file import load_config
from tomfit.errors import TomfitError
from tomfit.settings import limits
from tomfit.workflow.cutting import AbsentRounds
from tomfit.workflow.preview.estimate import AbsentFits

CASES = ROOT / "tests" / "cases"
DATA = "data: {path: t.csv}\n"
PLAN = "plan: {question: leader, population: {nash: 1}, %s}"
TIGER = DATA + "game: tiger\n"
MERGES = "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(15))
NESTS = "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30))


def written(folder, text):
    (folder / "c.yaml").write_text(text)
    return folder / "c.yaml"


@pytest.mark.parametrize(("name", "line"), [("laugh2.yaml", 9), ("laugh3.yaml", 2)])
def test_aliases_that_multiply_are_refused_at_their_line(name, line):
    said = in_process("check", CASES / "yaml_anchors" / name, succeeds=False)
    assert f"{name}, line {line}: the config is over the limit of 100,000 values" in said


HUGE = {
    "studies.yaml": "line 2, recovery.studies: 1,000,000,000 is over the limit of 1,000,000 st",
    "r1000000000.yaml": "line 1, recovery.rounds: 1,000,000,000 is over the limit of 10,000,000 r",
}


@pytest.mark.parametrize(("name", "message"), HUGE.items(), ids=HUGE)
def test_a_huge_recovery_is_refused_with_its_limit(name, message):
    assert message in in_process("run", CASES / "huge_recovery" / name, "--dry-run", succeeds=False)


def test_a_billion_players_are_counted_and_cut_into_jobs_without_being_listed(tmp_path):
    run = run_of(CASES / "huge_recovery" / "p9.yaml")
    # Two generators, 2,000 of each at fitted parameters, and 200 of each of five challengers.
    assert AbsentFits(run, tmp_path).simulated_players["tom1"] == 2 * 10**9 + 5000
    (workload,) = run.workloads["recover"].values()
    assert len(AbsentRounds(workload, tmp_path).cut(2_000_000)) == 1000


HUNDRED = list(range(1, 101))
SWEEP = f"recovery: {{rounds: {HUNDRED}, %s}}"
PAST = {
    "8,000,000 bytes": "#" * 8_000_001,
    "600,000 more in a game": "game: [" + "1," * 800_000 + "]",
    "8,000,000 characters": f"a: &a {'x' * 2000}\nb: [{'*a,' * 4001}]",
    "100,000 values": "a0: &a0 {x: 1}\n" + MERGES,
    "600,000 values in a game": f"game: [&a {HUNDRED}, &b [{'*a,' * 100}], {'*b,' * 60}]",
    "10,000 entries": f"strategies: [{'a,' * 10_001}]",
    "20 levels": "seed: " + "[" * 21 + "]" * 21,
    "20 levels of nesting": "a0: &a0 [1]\n" + NESTS,
    "2,000 characters": "seed: 0x" + "f" * 5000,
    "the alias *a is inside": "recovery: &a {opponent: *a}",
    "the alias *b is inside": "recovery: &b {<<: *b}",
    "10,000,000,000 players": "recovery: {players: 10000000001}",
    "recovery.blocks: 20,000,000 is over": "recovery: {rounds: [5, 1000], blocks: 20000}",
    "1,000,000 subjects": "recovery: {subjects: [5, 1000001]}",
    "(studies x subjects)": "recovery: {studies: 1000000, subjects: [6000, 7000]}",
    "10,000 designs": SWEEP % f"noise: {[0] * 100}, evidence: [aic, bic]",
    "10,100 is over": f"recovery: [&a {{rounds: {HUNDRED}}}, {'*a,' * 100}]",
    "200,000 actors": SWEEP % f"noise: {[0] * 50}, generators: {['nash'] * 50}",
    "plan.studies: 1,000,001": PLAN % "studies: 1000001",
    "plan.subjects: 1,000,001": PLAN % "subjects: 1000001",
    "plan.rounds: 10,000,001": PLAN % "rounds: 10000001",
    "plan.players: 10,000,000,001": PLAN % "players: 10000000001",
    "30,000,000 points": DATA + "grid: {learning_speed: 1000000000}",
    "1,000 chains": TIGER + "hierarchy: {chains: 1001}",
    "hierarchy.warmup: 400,004,000": TIGER + "hierarchy: {warmup: 100000000}",
    "1,000,000,000 steps": TIGER + f"tiger: {{planners: {{horizon: {10**400}}}}}",
    **{
        f"execution.{key}: 10,000,000,000,000,000 is over": DATA + f"execution: {{{key}: {10**16}}}"
        for key in ("job_rounds", "job_cores", "max_jobs", "max_minutes", "max_memory_mb")
    },
}


@pytest.mark.parametrize(("message", "text"), PAST.items(), ids=PAST)
def test_a_config_past_a_limit_is_refused_with_its_line_and_the_limit(tmp_path, message, text):
    with pytest.raises(TomfitError, match=rf"c\.yaml, line \d+.*{re.escape(message)}"):
        load_config(written(tmp_path, text))


OVERRIDES = {
    "--config seed: the alias *a is inside": "seed=&a [*a]",
    "--config seed: the config is over the limit of 20 levels": "seed=" + "[" * 30 + "]" * 30,
    "--config recovery.studies: 2,000,000 is over": "recovery={studies: 2000000}",
}


@pytest.mark.parametrize(("message", "override"), OVERRIDES.items(), ids=OVERRIDES)
def test_an_override_has_the_same_limits(tmp_path, message, override):
    with pytest.raises(TomfitError, match=re.escape(message)):
        load_config(written(tmp_path, DATA), overrides=[override])


def test_aliases_and_merge_keys_within_the_limits_work(tmp_path):
    text = "recovery: [&a {name: a, rounds: 10000000}, {<<: *a, name: b, studies: 1000000}]"
    config = load_config(written(tmp_path, text))
    assert [design.rounds for design in config.designs] == [10**7, 10**7]


def test_thousands_of_faults_make_a_short_message(tmp_path):
    with pytest.raises(TomfitError, match="There are more faults") as caught:
        load_config(written(tmp_path, f"recovery: [&a {{noise: {['x'] * 100}}}, {'*a,' * 50}]"))
    assert len(str(caught.value).splitlines()) <= 21


def test_the_manual_states_every_limit():
    section = (ROOT / "docs" / "config.md").read_text().partition("## Limits")[2].partition("<!")[0]
    stated = re.findall(r"\d+(?:,\d+)*", section)
    own = {name: value for name, value in vars(limits).items() if name.startswith("MOST_")}
    assert [name for name, value in own.items() if f"{value:,}" not in stated] == []
