"""An analysis needs one module, one line in the registry and one rule."""

import pandas as pd
import pytest
from studies import command, copy_of_checkout, write_study

pytestmark = pytest.mark.slow

MODULE = """
from tomfit.analyses.analysis import Analysis
from tomfit.analyses.settings import StudySettings
from tomfit.tables import schema


class TallySettings(StudySettings):
    counted_action: int = 0


def tally(job):
    trials = job.trials()
    counted = trials[trials["action"] == job.config.counted_action]
    return {"tally": counted.groupby("subject").size().reset_index(name="times")}


ANALYSIS = Analysis(
    name="tally",
    schemas={"tally": schema("subject", whole="times")},
    compute=tally,
    settings=TallySettings,
    caveats=lambda findings: ["A tally is no model."],
    methods=lambda findings: [f"Action {findings.config.counted_action} was counted."],
    template="{% macro section() %}<h2>Tally</h2>{{ plain_table(tables.tally) }}{% endmacro %}",
)
"""
RULE = """

rule tally:
    input:
        ancient(SHARDS),
    output:
        outputs_of("tally"),
    log:
        "work/logs/tally.log",
    run:
        run_job(["tally"], input, output, log, wildcards, threads)
"""


def test_a_toy_analysis_gets_its_setting_its_table_and_its_section(tmp_path):
    package, environment = copy_of_checkout(tmp_path)
    (package / "analyses" / "tally.py").write_text(MODULE)
    registry, last = package / "config" / "analyses.py", '    "tomfit.analyses.power",\n'
    registry.write_text(registry.read_text().replace(last, f'{last}    "tomfit.analyses.tally",\n'))
    with (tmp_path / "workflow" / "rules" / "evidence.smk").open("a") as rules:
        rules.write(RULE)

    def run(action):
        settings = {"strategies": ["nash", "biased"], "recovery": False, "counted_action": action}
        printed = command("run", write_study(tmp_path, **settings), "--out", out, env=environment)
        return printed.stdout, pd.read_parquet(out / "tally.parquet")["times"].tolist()

    out = tmp_path / "out"
    printed, times = run(0)
    assert times == [1, 1]
    assert "Warning: A tally is no model." in printed
    assert pd.read_csv(out / "tables" / "tally.csv")["subject"].tolist() == ["a", "b"]
    page = (out / "report.html").read_text()
    assert "<td>b</td><td>1</td>" in page.partition("<h2>Tally</h2>")[2]
    assert "Action 0 was counted." in page

    (tmp_path / "opening.py").write_text("import tomfit; print(list(tomfit.load('out')))")
    assert "'tally'" in command(module="opening", cwd=tmp_path, env=environment).stdout
    # With nothing declared, its key follows the whole config.
    assert run(2)[1] == []
