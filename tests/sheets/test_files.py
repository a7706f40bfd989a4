"""Files as people really save them, and files that are broken."""

import re
import zipfile

import pytest
import xlsxwriter

from tests.files import read, triples, warnings_of, write_csv, write_xlsx
from tests.reading.advice import offered
from xlcal import InputError
from xlcal.sheets import delimited
from xlcal.sheets.formats import archive, xlsx

NAMES = ["Zoë Müller", "François, Jr.", "Ångström; Ö", "O’Neil"]
GRID = [["Reviewer", "P1", "P2"], *([name, n + 0.5, 2] for n, name in enumerate(NAMES))]
LIST = [
    ["Reviewer", "Paper", "Score"],
    *([row[0], GRID[0][n], row[n]] for row in GRID[1:] for n in (1, 2)),
]
REVIEWS = {tuple(row) for row in LIST[1:]}
SHEET = "xl/worksheets/sheet1.xml"


def rezipped(path, change):
    """`change` maps a part's name and bytes to its new bytes."""
    with zipfile.ZipFile(path) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in parts.items():
            file.writestr(name, change(name, data))
    return path


@pytest.mark.parametrize("rows", [GRID, LIST], ids=["grid", "list"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("delimiter", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
@pytest.mark.parametrize("point", ".,")
def test_any_separator_decimal_mark_encoding_and_line_end(
    rows, encoding, delimiter, end, point, tmp_path
):
    typed = [
        [str(c).replace(".", point) if isinstance(c, float) else c for c in row] for row in rows
    ]
    path = write_csv(tmp_path / "a.csv", typed, encoding, delimiter=delimiter, lineterminator=end)
    assert triples(read(path)) == REVIEWS


@pytest.mark.parametrize(
    "name", ["é", "Ñ", "李明", "Ζωή", "محمد", "Заги", "👩‍💻 Jo", "Ãœ", "a℃ µm ㎡ № ©®™±"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("padding", ["", " "])
def test_short_files_in_any_script(name, encoding, padding, tmp_path):
    path = write_csv(tmp_path / "a.csv", [LIST[0], [name, "P1" + padding, 3]], encoding)
    assert read(path).reviews.reviewers == (name,)


@pytest.mark.parametrize(
    "name", ["é", "José", "Šárka Žák", "Åsa Öst", "Œuvre €", "“Jo”", "Núñez ÉÈÊ"]
)
@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize("before", [0, 3000])
def test_windows_text_with_one_accented_name(name, padding, before, tmp_path):
    rows = [
        LIST[0],
        *(["Ann", n, 3] for n in range(before)),
        [name, "P1" + padding, 3],
        ["Ann", "x", 2],
    ]
    assert name in read(write_csv(tmp_path / "a.csv", rows, "cp1252")).reviews.reviewers


def test_a_bare_grid_with_semicolons_and_decimal_commas(tmp_path):
    (tmp_path / "a.csv").write_text("0,4;0,5\n0,25;\n")
    assert read(tmp_path / "a.csv").reviews.score.tolist() == [0.4, 0.5, 0.25]


def test_thousands_or_decimals_are_not_guessed(tmp_path):
    with pytest.raises(InputError, match="thousands or decimals"):
        read(write_csv(tmp_path / "a.csv", [LIST[0], ["A", 1, "1,250"], ["B", 1, 900]]))


def test_saved_formula_values_are_read_and_an_empty_one_is_blank(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, [3, 1, 2])
        sheet.write_formula("A2", "=A1+1", None, 4)
        sheet.write_formula("B2", '=""', None, "x")
    rezipped(tmp_path / "a.xlsx", lambda _, data: data.replace(b"<v>x</v>", b"<v></v>"))
    assert read(tmp_path / "a.xlsx").reviews.score.tolist() == [3, 1, 2, 4]


def test_the_sheet_is_found_or_can_be_named(tmp_path):
    notes = [["Notes"], ["Slots", 20], ["Year", 2026]]
    assert triples(read(write_xlsx(tmp_path / "a.xlsm", GRID, Notes=notes, Empty=[]))) == REVIEWS
    path = write_xlsx(tmp_path / "b.xlsx", GRID, Old=LIST[:3])
    assert triples(read(path, sheet="scores")) == triples(read(path, range="Scores!A:C")) == REVIEWS
    with pytest.raises(InputError, match="No sheet is called 'New'"):
        read(path, sheet="New")


@pytest.mark.parametrize(
    "rows", [GRID, LIST, [row[1:] for row in GRID[1:]]], ids=["grid", "list", "bare"]
)
@pytest.mark.parametrize("stray", ["x", 7])
def test_a_stray_far_off_cell_changes_no_score(rows, stray, tmp_path):
    clean = read(write_xlsx(tmp_path / "a.xlsx", rows))
    path = write_xlsx(tmp_path / "b.xlsx", rows)
    value = f"<v>{stray}</v>" if stray == 7 else f"<is><t>{stray}</t></is>"
    kind = "n" if stray == 7 else "inlineStr"
    cell = f'<row r="1048576"><c r="XFD1048576" t="{kind}">{value}</c></row></sheetData>'
    rezipped(path, lambda _, data: data.replace(b"</sheetData>", cell.encode()))
    reading = read(path)
    assert triples(reading) == triples(clean)
    assert reading.reviews.submissions == clean.reviews.submissions
    assert reading.receipt.skipped or reading.receipt.left_out or warnings_of(reading)


@pytest.mark.parametrize("size", [b"A1", b"A1:XFD1048576"])
def test_the_dimension_tag_is_not_believed(size, tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", GRID)
    rezipped(path, lambda _, data: re.sub(rb'(?<=dimension ref=")[^"]*', size, data))
    assert triples(read(path)) == REVIEWS


def cut_short(path):
    path.write_bytes(path.read_bytes()[:900])


def as_ods(path):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("content.xml", "<document/>")


def strict(_, data):
    data = data.replace(
        b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
    )
    return data.replace(
        b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    )


def entities(name, data):
    return b'<!DOCTYPE w [<!ENTITY a "aaaa">]>' + data if name == SHEET else data


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (cut_short, "cut short"),
        (
            lambda path: rezipped(path, lambda name, data: data[:-200] if name == SHEET else data),
            "cut short",
        ),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600)), "damaged.*Save As"),
        (as_ods, "OpenDocument.*Save As"),
        (lambda path: rezipped(path, strict), "Strict Open XML.*Save As"),
        (lambda path: rezipped(path, entities), "XML entities"),
        (
            lambda path: path.write_text(
                '<?xml version="1.0"?><!DOCTYPE w [<!ENTITY a "a">]><w>&a;</w>'
            ),
            "XML entities",
        ),
        (lambda path: path.write_text("<html><body>Please sign in</body></html>"), "web page"),
        (lambda path: path.write_text("reviewer,paper,score\nA,1,2"), "rename it"),
        (lambda path: path.write_bytes(bytes(range(256)) * 9), "workbook"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_cause_and_a_fix(damage, advice, tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", GRID)
    damage(path)
    with pytest.raises(InputError, match=advice):
        read(path)


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        (
            "a.csv",
            'reviewer,paper,score,text\nA,1,2,"cut\nB,1,3,x\n',
            "Line 2 has a quotation mark",
        ),
        ("a.csv", "reviewer,paper,score\n", "no scores"),
        ("a.csv", ",,\n,,\n", "empty"),
        ("a.csv", "Just some words\n", "no scores"),
        ("a.json", '[{"Score": 1', "not valid JSON"),
        ("a.json", '{"format": 1}', "not a list of reviews"),
        ("a.json", "[" * 5000, "not valid JSON"),
        ("a.json", "[]", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_broken_text_gets_its_cause(name, text, advice, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=advice):
        read(tmp_path / name)


def test_text_that_stops_in_mid_row_is_a_warning(tmp_path):
    (tmp_path / "a.csv").write_text("reviewer,paper,score\nA,1,2\nB,1,3\nB,2")
    assert "cut short" in warnings_of(read(tmp_path / "a.csv"))


def test_a_sparse_sheet_of_scores_does_not_lose_to_a_full_one(tmp_path):
    sparse = [["Paper", "Ann", "Bob"], ["P1", 4], ["P2", None, 3]]
    assigned = [["Paper", "Ann", "Bob"], ["P1", 1, 0], ["P2", 0, 1]]
    with pytest.raises(InputError, match="Cannot tell what each of 'Assigned' and 'Scores' is"):
        read(write_xlsx(tmp_path / "a.xlsx", sparse, Assigned=assigned))


def test_past_the_limits_a_file_is_refused_before_it_is_stored(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "deque", None)
    (tmp_path / "a.csv").write_text("a,b,1\n" * 1_000_002)
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "a.csv")

    (tmp_path / "a.csv").write_text(("1," * 1100 + "1\n") * 1100)
    with pytest.raises(InputError, match="cells in a grid"):
        read(tmp_path / "a.csv")

    monkeypatch.setattr(xlsx, "read_worksheet", None)
    path = write_xlsx(tmp_path / "a.xlsx", GRID)
    rezipped(path, lambda _, data: data.replace(b"</row>", b"<c/>" * 2_000_000 + b"</row>", 1))
    with pytest.raises(InputError, match="limit"):
        read(path)
    monkeypatch.setattr(archive, "MOST_BYTES", 1_000_000)
    with pytest.raises(InputError, match="1,000,000 bytes unpacked"):
        read(path)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("张伟", "gbk"), ("山田太郎", "shift_jis"), ("Ирина", "cp1251"), ("Małgorzata", "cp1250")],
)
def test_text_in_another_encoding_asks_for_it(name, encoding, tmp_path):
    path = write_csv(tmp_path / "a.csv", [LIST[0], [name, "P1", 3], ["Bob", "P1", 2]], encoding)
    assert {"encoding": encoding} in offered(path)
    reading = read(path, encoding=encoding)
    assert (reading.reviews.reviewers, reading.notices) == ((name, "Bob"), ())
    assert reading.receipt.sources[0].encoding == encoding


def test_western_text_is_on_record_without_a_warning(tmp_path):
    reading = read(write_csv(tmp_path / "a.csv", LIST, "cp1252"), scale="0:5")
    assert [guess.value for guess in reading.receipt.assumed if guess.option == "encoding"] == [
        "cp1252"
    ]
    assert not reading.notices
    with pytest.raises(InputError, match="nor text in utf-8"):
        read(tmp_path / "a.csv", encoding="utf-8")
