"""However a table was saved, it is understood as the clean one is."""

import pytest
from studies import CLEAN, shards_of, write_study

HEADER, *ROWS = CLEAN.splitlines(keepends=True)

FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "title in cp1252": ("Étude 1, résultats\n\n" + CLEAN).encode("cp1252"),
    "blank rows": CLEAN.replace("\nb,1", "\n\n,,,,\n  \nb,1"),
    "stray spaces": CLEAN.replace(",", " , "),
    "letter case": HEADER.upper() + "".join(ROWS).replace("matcher", "MATCHER"),
    "decimal points": CLEAN.replace(",1\n", ",1.0\n").replace("a,2,", "a,2.0,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "rows reversed": HEADER + "".join(reversed(ROWS)),
    "another column": "".join(f'"x,\ny",{row}' for row in [HEADER, *ROWS]).replace(
        '"x,\ny"', "note", 1
    ),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return shards_of(write_study(tmp_path_factory.mktemp("clean")))


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_form_of_the_table_reads_as_the_clean_one(tmp_path, clean, form):
    assert shards_of(write_study(tmp_path, form)) == clean


def test_a_changed_move_does_not_read_as_the_clean_one(tmp_path, clean):
    assert (
        shards_of(write_study(tmp_path, CLEAN.replace("a,1,matcher,0", "a,1,matcher,1"))) != clean
    )


def test_the_users_own_names_and_codes_are_mapped(tmp_path, clean):
    table = CLEAN.replace("subject", "id").replace("mismatcher", "2").replace("matcher", "1")
    data = {"columns": {"subject": "id"}, "roles": {1: "matcher", 2: "mismatcher"}, "missing": -99}
    assert shards_of(write_study(tmp_path, table.replace(",,", ",-99,"), data)) == clean


@pytest.mark.parametrize("path", ["part*.csv", ["part2.csv", "part1.csv"]])
def test_several_files_read_as_one_table(tmp_path, clean, path):
    (tmp_path / "part1.csv").write_text(HEADER + "".join(ROWS[:2]))
    (tmp_path / "part2.csv").write_text(HEADER + "".join(ROWS[2:]))
    assert shards_of(write_study(tmp_path, data={"path": path})) == clean
