"""The manual keeps up with the code."""

import re

import pytest
from making import ROOT
from pydantic import BaseModel

from tomfit.data.section import Data
from tomfit.pipeline.config import Config, Execution
from tomfit.pipeline.config_file import load_config
from tomfit.pipeline.folder import RESULTS
from tomfit.pipeline.group.settings import Comparison
from tomfit.pipeline.recovery.settings import Planning, Recovery
from tomfit.strategies.prior_settings import PriorChoice

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/notebooks.md"])
def test_the_python_example_runs(page, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    exec(example, {})
    assert "frequency" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
        assert not anchor or anchor in slugs


@pytest.mark.parametrize(
    "section", [Config, Data, Comparison, Recovery, Planning, Execution, PriorChoice]
)
def test_every_setting_is_in_the_reference(section: type[BaseModel]):
    page = (ROOT / "docs" / "config.md").read_text()
    assert [key for key in section.model_fields if not re.search(rf"[`.{{ ]{key}[`.:]", page)] == []


def test_every_result_is_described():
    page = (ROOT / "docs" / "outputs.md").read_text()
    assert [name for name in RESULTS if f"`{name.removesuffix('.parquet')}`" not in page] == []


@pytest.mark.parametrize(
    "path", sorted((ROOT / "config").rglob("*.yaml")), ids=lambda path: path.name
)
def test_every_shipped_config_is_valid_and_stamped(path):
    assert "format_version" in load_config(path).model_fields_set
