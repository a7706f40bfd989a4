""".ods and .xls workbooks, against the same workbook as .xlsx. LibreOffice saved all three."""

import datetime
import io
import random
import shutil
import struct
import zipfile
from dataclasses import asdict, replace

import pytest
import xlrd
import xlsxwriter
from xlrd.compdoc import CompDoc

from tests.files import SAMPLES, read, triples
from tests.sheets.test_files import rezipped
from xlcal import InputError
from xlcal.sheets.cells import UNSAVED
from xlcal.sheets.files import load, load_text
from xlcal.sheets.formats import archive, ods, xls
from xlcal.sheets.formats.open_formula import excel_formula
from xlcal.sheets.values import is_error, label

FORMATS = SAMPLES / "formats"
ENDINGS = ["ods", "xls"]
ONE = 'office:value-type="float" office:value="1"'


def sample(ending):
    return FORMATS / f"every-feature.{ending}"


def cell(attributes="", text=None, repeated=1):
    inside = "" if text is None else f"<text:p>{text}</text:p>"
    repeat = f'table:number-columns-repeated="{repeated}"'
    return f"<table:table-cell {repeat} {attributes}>{inside}</table:table-cell>"


def row(*cells, repeated=1, attributes=""):
    repeat = f'table:number-rows-repeated="{repeated}"'
    return f"<table:table-row {repeat} {attributes}>{''.join(cells)}</table:table-row>"


def ods_with(folder, *lines, styles=""):
    """The sample, with one sheet of these columns and rows in place of its own."""

    def change(name, data):
        if name != "content.xml":
            return data
        return (
            data[: data.index(b"<office:automatic-styles>")]
            + (
                f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
                f'<office:spreadsheet><table:table table:name="S">{"".join(lines)}</table:table>'
                "</office:spreadsheet></office:body></office:document-content>"
            ).encode()
        )

    return rezipped(shutil.copyfile(sample("ods"), folder / "a.ods"), change)


def only_sheet(path):
    (sheet,) = load(path)[0].sheets
    return sheet


def as_shown(book):
    cells = (cell for sheet in book.sheets for row in sheet.rows.values() for cell in row.values())
    return [(type(cell), label(cell)) for cell in cells]


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_book_is_that_of_the_xlsx(ending):
    expected, found = load(sample("xlsx"))[0], load(sample(ending))[0]
    if ending == "xls":
        no_formulas = {"formulas": {}, "computed": frozenset(), "hollow": frozenset()}
        expected = replace(expected, sheets=[replace(s, **no_formulas) for s in expected.sheets])
    assert list(map(asdict, found.sheets)) == list(map(asdict, expected.sheets))
    assert found.names == expected.names
    assert as_shown(found) == as_shown(expected)


@pytest.mark.parametrize("ending", ["xlsx", *ENDINGS])
def test_the_book_is_the_one_that_was_written(ending):
    book = load(sample(ending))[0]
    _, values, marked = book.sheets
    assert [values.rows[n][5] for n in (2, 3, 4)] == ["#DIV/0!", "#N/A", "#VALUE!"]
    assert [label(values.rows[n][1]) for n in (1, 2, 4, 9)] == ["007", "1.10", "0.85", "2026-03-05"]
    assert (marked.hidden, marked.hidden_rows, marked.hidden_columns) == (True, {5}, {3, 4})
    assert marked.struck == {(7, 2), (7, 3), (1, 5), (2, 5)}
    assert (set(marked.merged), set(marked.merged_across)) == ({(3, 1), (4, 1)}, {(1, 2), (1, 3)})
    assert book.names == {
        "xlcal_scores_at": "Scores!$B$2:$D$5",
        "corner": "'Ann''s, day 1.5'!$A$1",
        "both": "Scores!$B$2:$B$5,'Ann''s, day 1.5'!$A$1:$B$2",
        "slots": "12",
        "own": "Scores!$A$1,Values!$B$2:$C$3",
    }


def test_names_of_sheets_yield_to_the_workbook_in_any_case_and_are_not_doubled(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        for sheet in "AB":
            workbook.add_worksheet(sheet)
            workbook.define_name(f"{sheet}!copied", "=A!$A$1")
        workbook.define_name("A!SCORES", "=A!$B$2")
        workbook.define_name("scores", "=B!$C$3")
    assert load(tmp_path / "a.xlsx")[0].names == {"copied": "A!$A$1", "scores": "B!$C$3"}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a"])
def test_what_a_file_holds_decides_how_it_is_read(ending, name, tmp_path):
    path = shutil.copyfile(sample(ending), tmp_path / name)
    expected = triples(read(sample("xlsx"), sheet="Scores"))
    assert triples(read(path, sheet="Scores")) == expected
    assert load_text(path) is None


def test_an_error_among_the_scores_is_refused(tmp_path):
    error = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    lines = [
        row(*(cell(text=word) for word in ("Reviewer", "Paper", "Score"))),
        row(cell(text="Ann"), cell(text="P1"), cell(ONE)),
        row(cell(text="Bob"), cell(text="P1"), cell(error, "#DIV/0!")),
    ]
    with pytest.raises(InputError, match="S!C3 holds #DIV/0!"):
        read(ods_with(tmp_path, *lines))


@pytest.mark.parametrize(
    ("attributes", "text", "expected"),
    [
        ('calcext:value-type="error"', "Err:502", "Err:502"),
        ('calcext:value-type="error"', "#ДЕЛ/0!", "#VALUE!"),
        ('calcext:value-type="error"', None, "#VALUE!"),
        (f'table:formula="of:=1/0" {ONE}', "#DIV/0!", "#DIV/0!"),
        (f'table:formula="of:=1" {ONE}', "###", 1),
        ('table:formula="of:=1+1"', None, UNSAVED),
        (f'table:formula="of:=TRUE()" {ONE}', "WAHR", True),
        ('office:value-type="boolean" office:boolean-value="false"', "FALSE", False),
        ('office:value-type="time" office:time-value="PT09H30M01.5S"', "", datetime.time(9, 30, 1)),
        ("", "no<text:s text:c='2'/>type", "no  type"),
    ],
)
def test_cells_as_other_programs_and_languages_save_them(attributes, text, expected, tmp_path):
    found = only_sheet(ods_with(tmp_path, row(cell(attributes, text)))).rows[1][1]
    assert (found, type(found), is_error(found)) == (expected, type(expected), is_error(expected))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("of:=SUM([.A:.C];[$'a]:b.'.$1:.$2])", "SUM(A:C,'a]:b.'!$1:$2)"),
        ("of:=[$S.A1:$S.B2]~[$P1.A1]", "S!A1:B2,'P1'!A1"),
        ("of:=[$S.A1:$T.B2]+[$#REF!.A1]+['file:///a.ods'#$S.A1]", "#REF!+#REF!+#REF!"),
        ("msoxl:=SUM({1;2},A1)", "SUM({1;2},A1)"),
    ],
)
def test_formulas_are_given_as_excel_writes_them(text, expected):
    assert excel_formula(text) == expected


def test_a_repeated_cell_takes_the_style_of_each_column(tmp_path):
    styles = (
        '<style:style style:name="out" style:family="table-cell">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>'
        '<style:style style:name="heir" style:family="table-cell" style:parent-style-name="out"/>'
    )
    columns = (
        f'<table:table-column table:default-cell-style-name="{name}"/>'
        for name in ("heir", "Default", "out", "Default")
    )
    path = ods_with(tmp_path, *columns, row(cell(ONE, "1", 4), repeated=2), styles=styles)
    assert only_sheet(path).struck == {(1, 1), (1, 3), (2, 1), (2, 3)}


def test_a_table_within_a_cell_is_no_sheet(tmp_path):
    inner = f"<table:table-cell><table:table>{row(cell(ONE))}</table:table></table:table-cell>"
    assert only_sheet(ods_with(tmp_path, row(inner, cell(ONE)))).rows == {1: {2: 1}}


def test_empty_repeats_are_never_written_out(tmp_path):
    many, hidden = 10**15, 'table:visibility="collapse"'
    gap = row(cell(repeated=many), cell(text="", repeated=many), repeated=many, attributes=hidden)
    sheet = only_sheet(ods_with(tmp_path, gap, row(cell(ONE), cell(repeated=many)), gap))
    assert (sheet.rows, sheet.hidden_rows) == ({many + 1: {1: 1}}, set())


@pytest.mark.parametrize(
    ("line", "what"),
    [
        (row(cell(ONE), repeated=1_000_002), "rows under its headings"),
        (row(cell(ONE, repeated=100), repeated=50_001), "filled cells,"),
        (row(cell(ONE, repeated=1100), repeated=1100), "cells in a grid"),
        (row(cell(f'{ONE} table:number-columns-spanned="999"'), repeated=9999), "merged cells"),
        (row(cell(text='<text:s text:c="10000"/>' * 25_001)), "bytes unpacked"),
    ],
    ids=["rows", "cells", "grid", "merges", "spaces"],
)
def test_repeats_are_counted_before_they_are_stored(line, what, tmp_path, monkeypatch):
    monkeypatch.setattr(ods._Table, "_store", None)
    with pytest.raises(InputError, match=what):
        load(ods_with(tmp_path, line))


def test_a_large_ods_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(ods, "_book", None)
    path = ods_with(tmp_path, row("<table:table-cell/>" * 1_200_000))
    with pytest.raises(InputError, match="XML elements"):
        load(path)
    monkeypatch.setattr(archive, "MOST_BYTES", 1_000_000)
    with pytest.raises(InputError, match="1,000,000 bytes unpacked"):
        load(path)


@pytest.mark.parametrize(
    ("sheets", "rows", "columns", "what"),
    [(1, 5000, 250, "cells in a grid"), (6, 9000, 100, "filled cells,")],
)
def test_a_large_xls_is_refused_before_it_is_parsed(sheets, rows, columns, what, monkeypatch):
    size = 6 * columns + 6
    lines = (
        struct.pack("<HHH", xlrd.biffh.XL_MULRK, size, n) + bytes(size - 2) for n in range(rows)
    )
    sheet = b"".join(lines) + struct.pack("<HH", xlrd.biffh.XL_EOF, 0)
    monkeypatch.setattr(xls, "_records", lambda *_: sheet * sheets)
    monkeypatch.setattr(xlrd, "open_workbook", None)
    with pytest.raises(InputError, match=what):
        load(sample("xls"))


def test_the_cells_of_an_xls_are_counted_exactly(monkeypatch):
    # A formula that gave "" and a cell of spaces are stored too.
    stored = len(as_shown(load(sample("xlsx"))[0])) + 2
    monkeypatch.setattr(xls, "MOST_CELLS", stored)
    load(sample("xls"))
    monkeypatch.setattr(xls, "MOST_CELLS", stored - 1)
    with pytest.raises(InputError, match="filled cells"):
        load(sample("xls"))


@pytest.mark.parametrize(
    ("ending", "part"),
    [
        *(("ods", part) for part in ("content.xml", "styles.xml")),
        *(("xlsx", f"xl/{part}") for part in ("workbook.xml", "_rels/workbook.xml.rels")),
    ],
)
def test_entities_are_refused_in_any_part(ending, part, tmp_path):
    def declare(name, data):
        return data.replace(b"?>", b'?><!DOCTYPE w [<!ENTITY a "a">]>', 1) if name == part else data

    with pytest.raises(InputError, match="XML entities"):
        load(rezipped(shutil.copyfile(sample(ending), tmp_path / "a"), declare))


@pytest.mark.parametrize("ending", ["xlsx", *ENDINGS])
def test_a_password_is_named_as_the_cause(ending):
    with pytest.raises(InputError, match="has a password.*remove the password"):
        load(FORMATS / f"password.{ending}")


def test_content_that_is_cut_short_is_not_read_in_part(tmp_path):
    path = shutil.copyfile(sample("ods"), tmp_path / "a.ods")
    rezipped(path, lambda name, data: data[:-2000] if name == "content.xml" else data)
    with pytest.raises(InputError, match="cut short"):
        load(path)


def test_a_binary_xlsb_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsb", "w") as file:
        file.writestr("xl/workbook.bin", "")
    with pytest.raises(InputError, match="xlsb.*Save As"):
        load(tmp_path / "a.xlsb")


def test_sectors_that_lead_in_a_circle_are_damage(tmp_path):
    data = (FORMATS / "one-cell.xls").read_bytes()
    assert only_sheet(FORMATS / "one-cell.xls").rows == {1: {1: 1}}
    chain = CompDoc(data, logfile=io.StringIO()).SSAT[:4]
    circle = data.replace(struct.pack("<4i", *chain), struct.pack("<4i", *chain[:3], 0), 1)
    (tmp_path / "a.xls").write_bytes(circle)
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "a.xls")


@pytest.mark.parametrize("ending", ENDINGS)
def test_damage_brings_no_traceback_and_prints_nothing(ending, tmp_path, capfd):
    whole, chance, refused = sample(ending).read_bytes(), random.Random(0), 0
    for attempt in range(150):
        data, at = bytearray(whole), chance.randrange(8, len(whole))
        data[at : at + 4 if attempt % 3 else None] = chance.randbytes(4)
        (tmp_path / "a").write_bytes(data)
        try:
            load(tmp_path / "a")
        except InputError as error:
            assert "Save As" in str(error)
            refused += 1
    assert refused >= 40
    assert capfd.readouterr() == ("", "")
