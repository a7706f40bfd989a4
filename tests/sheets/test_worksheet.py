"""The cells of a workbook, and what the sheet says beside their values."""

import datetime

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.xml.constants import SHEET_MAIN_NS

from tests.files import write_xlsx
from tests.sheets.test_files import rezipped
from xlcal.sheets.cells import UNSAVED, Formula
from xlcal.sheets.files import load
from xlcal.sheets.formats import worksheet

CELLS = st.one_of(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9),
    st.text("aé<&>' 李\n", max_size=5),
    st.datetimes(datetime.datetime(1950, 1, 1), datetime.datetime(2050, 1, 1)),
)


def first_sheet(path):
    return load(path)[0].sheets[0]


@settings(max_examples=25, deadline=None)
@given(rows=st.lists(st.lists(CELLS, max_size=30), max_size=40), inline=st.booleans())
def test_the_cells_are_those_that_openpyxl_reads(rows, inline, tmp_path_factory):
    path = tmp_path_factory.mktemp("cells") / "a.xlsx"
    options = {"constant_memory": inline, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(path, options) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    cells = (cell for row in openpyxl.load_workbook(path).active.rows for cell in row)
    expected = {(c.row, c.column): c.value for c in cells if c.value is not None}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(worksheet, "_CHUNK", 100)  # so that rows straddle the chunks
        found = first_sheet(path).rows
    assert {(r, c): cell for r, row in found.items() for c, cell in row.items()} == {
        at: cell for at, cell in expected.items() if str(cell).strip()
    }


def test_hidden_struck_merged_and_rich_text(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet, struck = workbook.add_worksheet(), workbook.add_format({"font_strikeout": True})
        sheet.merge_range("A1:C1", "Ann")
        sheet.write_row("A2", [1, None, 3], struck)
        sheet.write_rich_string("A3", "Deep ", workbook.add_format({"bold": True}), "Nets")
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("B:C", options={"hidden": True})
    found = first_sheet(tmp_path / "a.xlsx")
    assert found.merged_across == {(1, 2): "Ann", (1, 3): "Ann"}
    assert (found.struck, found.rows[3]) == ({(2, 1), (2, 3)}, {1: "Deep Nets"})
    assert (found.hidden_rows, found.hidden_columns) == ({3}, {2, 3})


def test_a_formula_is_kept_with_its_range_though_no_value_was_saved(tmp_path):
    def spill(sheet):
        sheet["A2"] = openpyxl.worksheet.formula.ArrayFormula("A2:B2", "=F(A1:B1,1,5)")

    found = first_sheet(write_xlsx(tmp_path / "a.xlsx", [[1, 2]], spill))
    assert found.formulas == {(2, 1): Formula("F(A1:B1,1,5)", (2, 1, 2, 2))}
    assert found.rows[2] == {1: UNSAVED}


@pytest.mark.parametrize(
    ("formula", "value", "is_hollow"),
    [
        ("SUM(A2:B2)", 0, True),
        ("AVERAGE(A2,B2)", "#DIV/0!", True),
        ("0.6*A2+0.4*B2", 0, True),
        ("SUMPRODUCT(A2:B2,A$1:B$1)/$A$1", 0, True),
        ("'Ann''s'!A1", 0, True),
        ("SUM(A2:B3)", 0, False),
        ('IF(A2="x",1,0)', 0, False),
        ("1-1", 0, False),
    ],
)
def test_a_total_of_empty_cells_is_marked(formula, value, is_hollow, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        workbook.add_worksheet("Ann's")
        sheet.write_row("A1", [2, 1])
        sheet.write_formula("C2", formula, None, value)
        sheet.write("A3", 0)
    assert first_sheet(tmp_path / "a.xlsx").hollow == ({(2, 3)} if is_hollow else set())


def test_a_formula_that_was_filled_down_looks_at_its_own_row(tmp_path):
    rows = [[0, 0, "=SUM(A1:B1)"], [None, None, "=x"], [0, None, "=x"]]

    def shared(_, xml):
        xml = xml.replace(b"<f>SUM", b'<f t="shared" ref="C1:C3" si="0">SUM')
        return xml.replace(b"<f>x</f>", b'<f t="shared" si="0"/>')

    found = first_sheet(rezipped(write_xlsx(tmp_path / "a.xlsx", rows), shared))
    assert (found.hollow, found.computed) == ({(2, 3)}, {(1, 3), (2, 3), (3, 3)})


def test_formatted_rows_after_the_last_value_are_not_parsed(tmp_path):
    def merge(sheet):
        sheet.merge_cells("A1:B1")

    path = write_xlsx(tmp_path / "a.xlsx", [["Ann"], [1, 2]], merge)
    tail = b'<row r="3"><c r="A3" s="0"/></row><row r="would be refused"/></sheetData>'
    found = first_sheet(rezipped(path, lambda _, xml: xml.replace(b"</sheetData>", tail)))
    assert (found.rows, found.merged_across) == ({1: {1: "Ann"}, 2: {1: 1, 2: 2}}, {(1, 2): "Ann"})


def test_places_name_the_file_among_several(tmp_path):
    (tmp_path / "ann.csv").write_text("1,2")
    books = [load(tmp_path / "ann.csv"), load(write_xlsx(tmp_path / "bob.xlsx", [[1]]))]
    sheets = [book.from_file(source.name, True).sheets[0] for book, source in books]
    assert [sheet.place(1, 2) for sheet in sheets] == ["ann.csv!B1", "'[bob.xlsx]Scores'!B1"]
    assert sheets[0].row_place(1) == "row 1 of ann.csv"


ODD_ROWS = [
    '<row r="2" spans="1:2" hidden="false"><c r="A2" s="1"/><c r="B2" t="n"><v>-7</v></c></row>',
    '<row r="2" hidden="1"><c r="A2"><v>7</v></c></row>',
    '<row r="2"><c r="A2" s="1"><v>1.5E-3</v></c><c r="C2" t="s"><v>0</v></c></row>',
    '<row r="2"><c r="A2" t="inlineStr"><is><t>R &amp; D</t></is></c></row>',
    '<row r="2"><c r="A2" t="inlineStr"><is><t xml:space="preserve"> a\nb</t></is></c></row>',
    '<row r="2"><c r="A2" t="inlineStr"><v>7</v></c><c r="B2"><is><t>a</t></is></c></row>',
    '<row r="2"><c r="A2"><f>1+1</f><v>2</v></c><c><v>3</v></c></row>',
    "<row><c><v>7</v></c></row>",
    '<!-- <row r="2"><c r="A2"><v>7</v></c></row> -->',
]


@pytest.mark.parametrize("row", ODD_ROWS)
def test_plain_rows_read_as_the_parser_reads_them(row, monkeypatch):
    plain = '<row r="{0}"><c r="A{0}"><v>{0}</v></c></row>'.format
    rows = plain(1) + row + plain(3)
    xml = f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>{rows}</sheetData></worksheet>'.encode()

    def read():
        styles = {"1": worksheet.Style(is_struck=True)}
        return repr(worksheet.read_worksheet(xml, "Scores", "visible", ["Ann"], styles))

    quickly = read()
    monkeypatch.setattr(worksheet, "without_plain_rows", lambda xml, take: xml)
    assert quickly == read()
