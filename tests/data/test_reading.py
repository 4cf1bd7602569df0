"""However a table was saved and laid out, it is understood as the clean one is."""

import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from studies import CLEAN, UNDERSTOOD, write_study

from tomfit import TomfitError
from tomfit.cli import main
from tomfit.config.drafting import draft_config
from tomfit.config.study import load_study
from tomfit.data.formats import limits

HEADER, *ROWS = CLEAN.splitlines(keepends=True)
FRAME = pd.read_csv(io.StringIO(CLEAN))


def understood(folder, table=CLEAN, **data):
    trials = load_study(write_study(folder, table, data)).trials.frame
    return trials[list(FRAME.columns)].to_numpy().tolist()


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(**members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in members.items():
                archive.writestr(f"{name}.csv", text)

    return written(write)


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", "  "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "title in cp1252": ("Étude 1, résultats\n\n" + CLEAN).encode("cp1252"),
    "excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\nb,1", "\n\n,,,,\n  \nb,1"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\na ,", '\n"a" ,'),
    "letter case": HEADER.upper()
    + "".join(ROWS).replace("matcher", "MATCHER").replace("a,2", "A,2"),
    "decimal points": CLEAN.replace(",1\n", ",1.0\n").replace("a,2,", "a,2.0,"),
    "decimal commas": FRAME.astype({"round": float}).to_csv(sep=";", decimal=","),
    "n/a": CLEAN.replace(",,", ",n/a,"),
    "rows reversed": HEADER + "".join(reversed(ROWS)),
    "header repeated": CLEAN.replace("b,1", HEADER + "b,1"),
    "a column of two-line notes": FRAME.assign(note='x,"\ny').to_csv(index=False),
    "xlsx": written(lambda buffer: FRAME.to_excel(buffer, startrow=2, startcol=1, index=False)),
    "parquet": written(FRAME.astype({"role": "category"}).to_parquet),
    "json lines": "\n".join(json.dumps(row.dropna().to_dict()) for _, row in FRAME.iterrows()),
    "zipped": zipped(**{"export/trials": CLEAN, "__MACOSX/._trials": "\0"}),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_form_of_the_table_reads_as_the_clean_one(tmp_path, form):
    assert understood(tmp_path, form) == UNDERSTOOD


def test_the_users_own_words_are_mapped(tmp_path):
    words = {0: "L", 1: "R"}
    table = FRAME.assign(
        role=FRAME.role.map({"matcher": 1, "mismatcher": 2}),
        action=FRAME.action.map(words).fillna("0"),
        opponent_action=FRAME.opponent_action.map(words),
    ).rename(columns={"subject": "id"})
    data = {
        "columns": {"subject": "id"},
        "roles": {1: "matcher", 2: "mismatcher"},
        "actions": {"l": 0, "r": 1},
    }
    assert understood(tmp_path, table, **data, missing=0) == UNDERSTOOD
    with pytest.raises(TomfitError, match='line 4, column "action": "0" is not an action'):
        understood(tmp_path, table, **data)


@pytest.mark.parametrize("path", ["part*.csv", ["part2.csv", "part1.csv"]])
def test_several_files_read_as_one_table(tmp_path, path):
    (tmp_path / "part1.csv").write_text(HEADER + "".join(ROWS[:2]))
    (tmp_path / "part2.csv").write_text(HEADER + "".join(ROWS[2:]))
    assert understood(tmp_path, path=path) == UNDERSTOOD


def test_the_subject_can_be_in_the_files_name(tmp_path):
    for subject, rows in FRAME.groupby("subject"):
        (tmp_path / f"sub-{subject}").mkdir()
        rows.drop(columns="subject").to_csv(
            tmp_path / f"sub-{subject}" / f"sub-{subject}_x.tsv", sep="\t"
        )
    assert understood(tmp_path, path="sub-{subject}/sub-{subject}_*.tsv") == UNDERSTOOD


def test_one_role_can_be_given_for_all_rows(tmp_path):
    assert understood(tmp_path, FRAME[3:].drop(columns="role"), role="mismatcher") == UNDERSTOOD[3:]


def test_names_stay_text_and_may_span_columns(tmp_path):
    table = FRAME.assign(site=["x", "x", "x", "x", "y"], subject=["007", "007", "7", "1e3", "1e3"])
    found = understood(tmp_path, table, columns={"subject": ["site", "subject"]})
    assert sorted(row[0] for row in found) == ["x/007", "x/007", "x/1e3", "x/7", "y/1e3"]


def test_a_workbooks_number_shown_as_007_is_that_name_and_its_sheet_must_be_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["notes", "here"])
    sheet = book.create_sheet("trials")
    sheet.append(list(FRAME.columns))
    sheet.append([7, 1, "matcher", 0])
    sheet["A2"].number_format = "000"
    assert understood(tmp_path, written(book.save), sheet="trials") == [["007", 1, 0, 0, -1]]
    with pytest.raises(TomfitError, match=r"2 sheets \(Sheet, trials\)"):
        understood(tmp_path, written(book.save))


def test_rounds_are_sorted_as_numbers(tmp_path):
    found = understood(tmp_path, FRAME[:3].assign(round=["10", "9", "100"]))
    assert [row[1] for row in found] == [9, 10, 100]


@pytest.mark.parametrize(
    "setting", [{"keep": {"phase": "main"}}, {"drop": {"Phase": ["Practice"]}}]
)
def test_a_filter_leaves_out_practice_rounds_and_says_so(tmp_path, setting):
    table = pd.concat([FRAME.assign(phase="practice", action="?"), FRAME.assign(phase="main")])
    assert understood(tmp_path, table, **setting) == UNDERSTOOD
    assert load_study(tmp_path / "config.yaml").trials.notes == [
        "The row filter left out 5 of 10 rows."
    ]
    with pytest.raises(TomfitError, match=r'no row has "practise".*Did you mean "practice"'):
        understood(tmp_path, table, drop={"phase": "practise"})


PLAYERS = (
    "subject,pair,round,role,action\na,1,1,matcher,0\nb,1,1,mismatcher,1\n"
    "b,1,2,mismatcher,1\na,1,2,matcher,1\nb,1,3,mismatcher,0\n"
)
BOTH_SIDES = [*UNDERSTOOD[:2], ["b", 1, 1, 1, 0], ["b", 2, 1, 1, 1], ["b", 3, 1, 0, -1]]


def test_rows_for_each_player_are_joined_by_their_pair(tmp_path):
    assert understood(tmp_path, PLAYERS) == BOTH_SIDES
    assert "1 rows have no partner's row" in load_study(tmp_path / "config.yaml").trials.notes[0]


def test_a_dropped_partner_still_counts_as_an_opponent(tmp_path):
    assert understood(tmp_path, PLAYERS, drop={"subject": "b"}) == BOTH_SIDES[:2]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("c,1,2,matcher,0", "line 4.*3 rows share this pair and round"),
        ("c,2,1,matcher,0", "line 7.*no other player shares a round"),
        ("a,1,3,mismatcher,0", "line 6.*both partners are the mismatcher"),
        ("c,,1,matcher,0", "line 7.*the pair is empty"),
    ],
)
def test_pairs_that_do_not_add_up_are_refused(tmp_path, row, message):
    with pytest.raises(TomfitError, match=message):
        understood(tmp_path, PLAYERS + row)


def otree_export():
    people = {
        "a": (1, 1, [0, 1, "", ""]),
        "b": (1, 2, [1, 1, 0, ""]),
        "c": (2, 1, [""] * 4),
        "d": (2, 2, [""] * 4),
    }
    return pd.DataFrame(
        {"participant.code": code, "participant.label": "Jo Bloggs", "session.code": "x1"}
        | {
            f"pennies.{number}.{field}": value
            for number, move in enumerate(moves, start=1)
            for field, value in [
                ("player.id_in_group", role),
                ("player.decision", move),
                ("group.id_in_subsession", pair),
            ]
        }
        for code, (pair, role, moves) in people.items()
    )


OTREE = {
    "columns": {
        "subject": "participant.code",
        "action": "pennies.{round}.player.decision",
        "role": "pennies.{round}.player.id_in_group",
        "pair": ["session.code", "pennies.{round}.group.id_in_subsession"],
    },
    "roles": {1: "matcher", 2: "mismatcher"},
}


def test_otrees_wide_export_reads_without_its_unplayed_rounds(tmp_path):
    assert understood(tmp_path, otree_export(), **OTREE) == UNDERSTOOD[:3] + BOTH_SIDES[2:]
    assert (
        "No rounds remain of these subjects: c, d."
        in load_study(tmp_path / "config.yaml").trials.notes
    )


def test_an_error_in_a_wide_table_names_the_rounds_own_column(tmp_path):
    table = otree_export()
    table.loc[1, "pennies.3.player.decision"] = "Heads"
    with pytest.raises(TomfitError, match=r'line 3, column "pennies.3.player.decision": "Heads"'):
        understood(tmp_path, table, **OTREE)


def test_init_finds_the_columns_of_an_otree_export(tmp_path):
    otree_export().to_csv(tmp_path / "export.csv", index=False)
    config = YAML(typ="safe").load(draft_config([str(tmp_path / "export.csv")], None, tmp_path)[0])
    found = understood(tmp_path, otree_export(), **OTREE | {"columns": config["data"]["columns"]})
    assert found == UNDERSTOOD[:3] + BOTH_SIDES[2:]


@pytest.mark.parametrize("form", ["clean", "zipped", "parquet", "json lines"])
def test_too_many_rows_are_refused(tmp_path, monkeypatch, form):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    with pytest.raises(TomfitError, match="exceeds the limit of 2 rows"):
        understood(tmp_path, FORMS[form])


def test_an_archive_is_refused_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10**5)
    with pytest.raises(TomfitError, match="1,000,000 bytes, unpacked, exceed"):
        understood(tmp_path, zipped(trials="0" * 10**6))


def test_an_archive_of_two_tables_needs_one_named(tmp_path):
    archive = zipped(one=CLEAN, two="other")
    assert understood(tmp_path, archive, sheet="one.csv") == UNDERSTOOD
    with pytest.raises(TomfitError, match=r"2 CSV files \(one.csv, two.csv\)"):
        understood(tmp_path, archive)


SCRAPS = [b"", b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"{", b"-1", b"9" * 30, b"subject", b" "]
DAMAGE = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(SCRAPS) | st.binary(max_size=4)),
    min_size=1,
    max_size=4,
)
SAMPLES = [(form, {}) for form in [*FORMS.values(), PLAYERS]] + [(otree_export().to_csv(), OTREE)]


@pytest.mark.slow
@settings(max_examples=500)
@given(st.sampled_from(SAMPLES), DAMAGE)
def test_a_damaged_file_ends_in_a_table_or_a_clear_error(tmp_path_factory, sample, damage):
    folder, (form, data) = tmp_path_factory.getbasetemp() / "damaged", sample
    content = form.encode() if isinstance(form, str) else form
    for where, length, scrap in damage:
        at = int(where * len(content))
        content = content[:at] + scrap + content[at + length :]
    try:
        outcome = "read" if understood(folder, content, **data) else "empty"
    except TomfitError as error:
        outcome = str(error)
    assert outcome == "read" or (outcome.startswith("trials.csv") and "\n" in outcome)
    assert main(["init", str(folder / "trials.csv")]) in (0, 1)


def test_a_name_in_the_config_keeps_its_leading_zeros(tmp_path):
    config = write_study(tmp_path, CLEAN.replace("\na,", "\n007,").replace("\nb,", "\n7,"))
    config.write_text("data: {path: trials.csv, drop: {subject: 007}}\nrecovery: {players: 1_000}")
    study = load_study(config)
    assert (set(study.trials.frame["subject"]), study.config.recovery[0].players) == ({"7"}, 1000)
