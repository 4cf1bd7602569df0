"""The manual keeps up with the code."""

import ast
import inspect
import os
import re

import pytest
from making import ROOT
from numpydoc.docscrape import NumpyDocString
from studies import command

import tomfit
from reference_pages.functions import FUNCTIONS
from tomfit.config.analyses import ANALYSES
from tomfit.config.file import load_config
from tomfit.strategies.catalogue import NAMES
from tomfit.tiger.settings import TigerSettings
from write_reference import DOCS, PARTS, page_text


@pytest.mark.parametrize("page", ["README.md", "docs/tiger.md"])
def test_the_python_example_runs(page, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    exec(example, {})
    assert "frequency" in capsys.readouterr().out


@pytest.mark.slow
def test_the_page_on_notebooks_runs_from_top_to_bottom(tmp_path, monkeypatch, capsys):
    page = (DOCS / "notebooks.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "frequency" in capsys.readouterr().out
    assert (tmp_path / "figure_1.pdf").read_bytes().startswith(b"%PDF")


def test_the_example_of_switching_finds_the_change_that_it_simulates(capsys):
    page = (ROOT / "docs" / "switching.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert re.search(r"changes_strategy +tom0 +tom2 +10\d", capsys.readouterr().out)


def test_the_planners_example_gives_the_value_in_its_comment():
    page = (ROOT / "docs" / "tiger-planners.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    call, value = re.search(r"(.*)  # ([\d.]+)", page).groups()
    assert eval(call, names) == pytest.approx(float(value), abs=1e-4)


def test_the_readmes_links_lead_somewhere():
    """Those of the other pages are checked when the site is built."""
    readme = ROOT / "README.md"
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", readme.read_text(encoding="utf-8"))
    assert links
    for target, anchor in links:
        path = ROOT / target if target else readme
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs


@pytest.mark.slow
def test_the_site_fails_on_broken_links_lost_pages_and_unknown_latex(tmp_path):
    pages = {
        "index": "# Front\n\n## Part\n\n| Page |\n|---|\n| [Listed](listed.md) |\n",
        "listed": "# Listed\n\n[a](absent.md) [b](index.md#gone) [c](#nowhere) $\\unheard x$\n",
        "lost": "# Lost\n",
    }
    for name, text in pages.items():
        (tmp_path / f"{name}.md").write_text(text)
    arguments = "--fail-on-warning", "--conf-dir", DOCS, tmp_path, tmp_path / "site"
    warnings = command(*arguments, module="sphinx", succeeds=False).stderr
    for fault in ("absent", "gone", "nowhere", "unheard", "lost.md"):
        assert fault in warnings
    assert warnings.count("WARNING") == 5


@pytest.mark.parametrize("name", PARTS)
def test_a_generated_page_is_current(name):
    is_current = (DOCS / name).read_text(encoding="utf-8") == page_text(name)
    assert is_current, "Run scripts/write_reference.py."


def test_every_built_in_strategy_is_in_the_reference():
    page = (DOCS / "strategies.md").read_text(encoding="utf-8")
    names = [*NAMES, *TigerSettings().default_strategies]
    assert [name for name in names if f"| [`{name}`]" not in page] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_documents_its_signature_result_example_and_sources(name):
    parsed = NumpyDocString(inspect.getdoc(FUNCTIONS[name]))
    arguments = inspect.signature(FUNCTIONS[name]).parameters
    assert [each.name for each in parsed["Parameters"] if each.desc] == list(arguments)
    for each in parsed["Parameters"]:
        stated = each.type.partition(", default ")[2] or "None"
        default = arguments[each.name].default
        assert ast.literal_eval(stated) == (None if default is inspect.Parameter.empty else default)
    assert [part for part in ("Returns", "Examples", "References") if not parsed[part]] == []


def test_every_result_is_described():
    pages = "".join(
        (ROOT / "docs" / name).read_text() for name in ("outputs.md", "tiger-analysis.md")
    )
    tables = [name for analysis in ANALYSES for name in analysis.schemas]
    assert [name for name in tables if f"`{name}`" not in pages] == []


def test_every_public_name_is_taught_outside_the_generated_pages():
    pages = [page for page in DOCS.glob("*.md") if page.name not in PARTS]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    names = [*tomfit.__all__, *(f"tiger.{name}" for name in tomfit.tiger.__all__)]
    assert [name for name in names if not re.search(rf"\btomfit\.{name}\b", text)] == []


def test_help_imports_nothing_heavy():
    done = command("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "tomfit.cli" in done.stderr
    assert not re.search(r"\b(numpy|pandas|numba|pydantic|snakemake)\b", done.stderr)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "config").rglob("*.yaml")), ids=lambda path: path.name
)
def test_every_shipped_config_is_valid_and_stamped(path):
    assert "format_version" in load_config(path).model_fields_set
