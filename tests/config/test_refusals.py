"""Bad configs and tables are refused before any job starts, with place, cause and remedy."""

import pytest
from making import ROOT
from studies import CLEAN, write_study

from tomfit.cli import main

HEADER = CLEAN.splitlines(keepends=True)[0]
DATA = "data: {path: trials.csv}\n"


@pytest.fixture
def refusal(tmp_path, capsys):
    def run(config):
        assert main(["run", str(config), "--out", str(tmp_path / "out")]) == 1
        assert not (tmp_path / "out").exists()
        return capsys.readouterr().err

    return run


TABLES = {
    "empty file": ("", "trials.csv: the file is empty"),
    "no rows": (HEADER, "trials.csv: the table has a header but no rows"),
    "not text": (b"\x89PNG\r\n\x1a\n\0\0\0", "trials.csv: this is not a text table"),
    "missing column": (
        CLEAN.replace("round", "rounds"),
        'trials.csv, line 1: there is no column "round". Did you mean "rounds"?\n'
        "Set data.columns.round",
    ),
    "no role": (CLEAN.replace("role", "part"), 'trials.csv: there is no column "role"'),
    "repeated column": (CLEAN.replace("role", "action"), 'several columns are named "action"'),
    "unknown action": (
        CLEAN + "\nb,3,mismatcher,2,0\n",
        'trials.csv, line 8, column "action": "2" is not an action of matching_pennies (0, 1).\n'
        "If it marks a missed move, add it to data.missing.",
    ),
    "unknown role": (CLEAN + "c,1,hider,0,0\n", 'line 7, column "role": "hider" is not a role'),
    "repeated round": (
        CLEAN + "a,2,matcher,0,0\n",
        'line 7, column "round": subject "a" already has a round 2 (trials.csv, line 3)',
    ),
    "broken round": (CLEAN + "a,3.5,matcher,0,0\n", 'line 7, column "round": "3.5" is not a round'),
    "no subject": (CLEAN + ",4,matcher,0,0\n", 'line 7, column "subject": the subject is empty'),
    "role changes": (CLEAN + "a,4,mismatcher,0,0\n", 'line 7, column "role": the role of subject'),
    "short row": (CLEAN + "a,4,matcher,0\n", "line 7: the row has 4 cells, but the header has 5"),
    "open quote": (CLEAN + '"a,4,matcher,0,0\n', "line 7: the row cannot be read"),
    "after a two-line cell": (CLEAN + '"c\nd",1,matcher,0,0\nc,1,matcher,x,0\n', "line 9, column"),
    "two groups": (
        HEADER.replace("\n", ",group\n") + "a,1,matcher,0,0,x\na,2,matcher,0,0,y\n",
        'line 3, column "group": subject "a" is also in another group',
    ),
    "nothing played": (HEADER + "a,1,matcher,,0\n", "every move of the subject is missed"),
}


@pytest.mark.parametrize(("table", "message"), TABLES.values(), ids=TABLES)
def test_a_bad_table_is_refused(tmp_path, refusal, table, message):
    assert message in refusal(write_study(tmp_path, table))


CONFIGS = {
    "unknown key": (
        DATA + "tolerence: 1",
        'line 2, tolerence: there is no such setting. Did you mean "tolerance"?',
    ),
    "unknown inner key": (
        DATA + "recovery:\n  player: 5",
        "line 3, recovery.player: there is no such setting. Did you mean",
    ),
    "unknown column key": ("data:\n path: x\n columns: {trial: t}", "line 3, data.columns.trial"),
    "no data": ("seed: 1", "line 1, data: this setting is required"),
    "no file": ("data: {path: trails.csv}", 'no file matches "trails.csv"'),
    "named column absent": ("data: {path: trials.csv, columns: {block: b}}", 'no column "b"'),
    "one column for both": (
        "data: {path: trials.csv, columns: {opponent_action: action}}",
        "both read from",
    ),
    "unknown role": (
        "data:\n path: trials.csv\n roles:\n  0: hider",
        'line 4, data.roles.0: "hider" is not a role',
    ),
    "unknown strategy": (
        DATA + "strategies:\n- nash\n- tom_1",
        'line 4, strategies: "tom_1" is not a strategy',
    ),
    "strategy twice": (DATA + "strategies: [nash, nash]", '"nash" is listed twice'),
    "unknown opponent": (DATA + "recovery: {opponent: bot}", 'recovery.opponent: "bot" is not'),
    "unknown game": (DATA + "game: chess", 'line 2, game: "chess" is not a built-in game'),
    "half a game": (
        DATA + "game: {actions: {a: [0, 1], b: [0, 1]}}",
        "game.payoffs: this setting is required",
    ),
    "ragged payoffs": (
        DATA + "game: {actions: {a: [0, 1], b: [0, 1]}, payoffs: {a: [[1, 0], [0]], b: [[1]]}}",
        'line 2, game: The payoffs of "a" must be 2 rows of 2 numbers',
    ),
    "unknown parameter": (
        DATA + "priors:\n  speed: {fixed: 1}",
        "line 3, priors.speed: No strategy",
    ),
    "prior out of range": (DATA + "priors: {bias: {uniform: [0, 2]}}", "bias lies between 0 and 1"),
    "two priors": (DATA + "priors: {bias: {fixed: 1, beta: [1, 1]}}", "Give exactly one of"),
    "huge grid": (
        DATA + "grid: {learning_speed: 10000000}",
        "line 2, grid: tom0 would have over",
    ),
    "negative count": (DATA + "bms: {prior: -1}", "line 2, bms.prior: -1 does not fit"),
    "fitted without data": ("recovery: {opponent: fitted}", '"fitted" needs data'),
    "unknown fixed parameter": (
        "recovery: {parameters: {speed: 1}}",
        'No generator has a parameter "speed"',
    ),
    "fixed out of range": (
        "recovery:\n generators: {strategy: biased, parameters: {bias: 65}}",
        "line 2, recovery.generators: bias must lie",
    ),
    "one design twice": ("recovery: {rounds: [20, 20]}", '"20 rounds against nash" comes twice'),
    "learned count": (DATA + "bms: {prior: learned}", "bms.prior: Every run writes the table"),
    "effects without data": ("recovery: true\neffects: {by: age}", "effects: This needs data"),
    "no population": ("plan: {question: leader}", "plan.population: this setting is required"),
    "no expected effect": ("plan: {question: parameter_effect}", "plan.effect: parameter_effect"),
    "effect beyond the prior": (
        "plan:\n  question: parameter_effect\n"
        "  effect: {strategy: tom1, parameter: learning_speed, means: [0.5, 1.2], sd: 0.1}",
        "line 3, plan.effect.means: A mean of 1.2",
    ),
    "same use of theory of mind": (
        "plan:\n  question: theory_of_mind_effect\n"
        "  population: {tom1: 1}\n  other_population: {tom2: 1}",
        "another share of theory of mind",
    ),
    "unknown share": ("plan: {question: leader, population: {tom9x: 1}}", "plan.population.tom9x"),
    "no leader": (
        "plan: {question: leader, population: {tom1: 1, nash: 1}}",
        "leader needs one of",
    ),
    "no second group": (
        "plan: {question: groups, population: {tom1: 1}}",
        "needs an other_population",
    ),
    "small pool": (
        "plan: {question: leader, population: {tom1: 1}, players: 50}",
        "needs 400 or more",
    ),
    "fitted, with parameters": (
        DATA + "recovery: {opponent: {strategy: fitted, parameters: {bias: 1}}}",
        "brings its own parameters",
    ),
    "later format": (DATA + "format_version: 99", "line 2, format_version: 99 does not fit"),
    "repeated key": (DATA + "seed: 1\nseed: 2", "line 3: found duplicate key"),
    "broken YAML": (DATA + "strategies: [nash\nseed: 1", "config.yaml, line 3"),
    "empty": ("", "this is not a config"),
}


@pytest.mark.parametrize(("text", "message"), CONFIGS.values(), ids=CONFIGS)
def test_a_bad_config_is_refused(tmp_path, refusal, text, message):
    config = write_study(tmp_path)
    config.write_text(text)
    assert message in refusal(config)


def test_an_absent_config_is_refused(tmp_path, refusal):
    assert "absent.yaml: No such file" in refusal(tmp_path / "absent.yaml")


def test_someone_elses_report_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "report.html").write_text("mine")
    assert main(["run", str(ROOT / "config" / "config.yaml"), "--out", str(tmp_path)]) == 1
    assert "already holds report.html" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
