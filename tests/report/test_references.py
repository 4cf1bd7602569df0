"""A run cites the sources of just the methods that it used, in the report and as BibTeX."""

import html
import re
import tomllib

import pybtex.database
import pytest
from making import ROOT
from ruamel.yaml import YAML
from studies import in_process, write_study

import tomfit
from tomfit.config.file import load_config
from tomfit.workflow.findings import all_references

SELECTION = {"stephan2009", "rigoux2014"}
CHALLENGERS = {"watkins1992", "nowak1993"}


def entries_of(config):
    bibtex = "\n".join(citation.bibtex for citation in all_references(load_config(config)))
    return pybtex.database.parse_string(bibtex, "bibtex").entries


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"deweerd2018"}),
        ({"strategies": ["rule", "fictitious_play"]}, set()),
        ({"strategies": ["ewa", "influence"]}, {"camerer1999", "hampton2008"}),
        ({"adequacy": True}, {"deweerd2018", *CHALLENGERS}),
        ({"switching": True}, {"deweerd2018"}),
        ({"switching": {"challengers": True}}, {"deweerd2018", *CHALLENGERS}),
        ({"recovery": {"challengers": True}}, {"deweerd2018", *CHALLENGERS}),
        ({"recovery": {"opponent": "bayes_tom1"}}, {"deweerd2018", "devaine2014"}),
        ({"recovery": {"name": "(Watkins and Dayan, 1992)"}}, {"deweerd2018"}),
    ],
)
def test_the_references_are_those_of_the_methods_in_use(tmp_path, settings, expected):
    assert set(entries_of(write_study(tmp_path, **settings))) == expected | SELECTION


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"gmytrasiewicz2005", "vehtari2017"}),
        ({"strategies": ["beta", "bayes"], "hierarchy": False}, set()),
        (
            {"strategies": ["beta", "bayes"], "hierarchy": False, "tiger": {"rules": "textbook"}},
            {"gmytrasiewicz2005"},
        ),
    ],
)
def test_the_tiger_task_cites_planners_and_loo_only_where_used(tmp_path, settings, expected):
    steps = tomfit.tiger.simulate("bayes", rounds=4, pairs=1)
    config = write_study(tmp_path, steps, game="tiger", **settings)
    assert set(entries_of(config)) == expected | SELECTION | {"kumar2019"}


def test_bibtex_finds_each_part_of_a_reference():
    paper = entries_of(ROOT / "config" / "config.yaml")["deweerd2018"]
    first = paper.persons["author"][0]
    assert (first.prelast_names, first.last_names, first.first_names) == (["de"], ["Weerd"], ["H."])
    assert dict(paper.fields) == {
        "title": "{Estimating the use of higher-order theory of mind using computational agents}",
        "journal": "The B.E. Journal of Theoretical Economics",
        "year": "2018",
        "volume": "18",
        "number": "2",
        "pages": "20160184",
        "doi": "10.1515/bejte-2016-0184",
    }
    talk = entries_of(ROOT / "config" / "tiger.yaml")["kumar2019"]
    assert (talk.type, talk.fields["pages"]) == ("inproceedings", "638--641")
    assert str(talk.persons["author"][-1]) == "Gläscher, J."


@pytest.mark.slow
def test_a_plan_saves_the_references_that_its_report_cites_and_lists(tmp_path):
    (tmp_path / "plan.yaml").write_text(
        "strategies: [nash, tom0]\n"
        "plan: {question: leader, population: {tom0: 2, nash: 1}, opponent: q_learning,\n"
        "       rounds: 10, subjects: 4, players: 20, studies: 20}\n"
    )
    in_process("plan", tmp_path / "plan.yaml", "--out", tmp_path / "out")
    saved = pybtex.database.parse_file(tmp_path / "out" / "references.bib").entries
    assert set(saved) == {"deweerd2018", "watkins1992", *SELECTION}
    page = html.unescape((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
    assert re.findall(r"doi:(\S+)\.<", page) == [each.fields["doi"] for each in saved.values()]
    assert "q_learning (Watkins and Dayan, 1992)" in page
    assert "(Stephan et al., 2009; Rigoux et al., 2014)" in page
    assert (
        "Watkins, C. J. C. H. and Dayan, P. (1992). Q-learning. Machine Learning 8, 279-292."
        in page
    )


def test_the_citation_file_has_the_version_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert YAML().load(ROOT / "CITATION.cff")["version"] == project["version"]
