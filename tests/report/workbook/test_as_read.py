import openpyxl
import pytest

from tests.files import write_csv, write_xlsx
from tests.working_file.chair import succeed

ROWS = [
    ["Spring round"],
    ["Judge", "Team", "Idea", "Demo", "Remark"],
    ["Ann", "Atlas", 5, 4, "=1+1"],
    ["Bob", "Atlas", 4, "n/a", "@fine"],
    ["Ann", "Brook", 2, 3, "slow"],
    ["Bob", "Brook", 1, 2, None],
]


def look(cell):
    font = cell.font
    return (
        font.b,
        font.i,
        font.u,
        font.strike,
        cell.border.left.style,
        font.color and font.color.rgb,
    )


def shown(source, *options):
    """The sheet As read, and for each text on it the key's name for its look."""
    target = source.with_name("out.xlsx")
    succeed("process", source, "-o", target, *options)
    sheet = openpyxl.load_workbook(target)["As read"]
    key = {cell.fill.fgColor.rgb: cell.value for cell in sheet[3][1:] if cell.value}
    cells = (cell for row in sheet.iter_rows(min_row=5) for cell in row)
    return sheet, {c.value: key[c.fill.fgColor.rgb] for c in cells if c.fill.fgColor.rgb in key}


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_each_cell_is_marked_as_what_it_was_taken_for(write, tmp_path):
    _, uses = shown(write(tmp_path / "in", [row[:4] for row in ROWS]))
    assert {str(text): use for text, use in uses.items()} == {
        **dict.fromkeys(("Spring round", "Judge", "Team"), "Not used"),
        **dict.fromkeys(("Idea", "Demo"), "Criterion"),
        **dict.fromkeys(("Ann", "Bob"), "Reviewer"),
        **dict.fromkeys(("Atlas", "Brook"), "Submission"),
        **dict.fromkeys("12345", "Score"),
        "n/a": "Not counted",
    }


def test_colour_is_not_the_only_sign_and_text_stays_text(tmp_path):
    sheet, uses = shown(write_csv(tmp_path / "in.csv", ROWS))
    key = [cell for cell in sheet[3][1:] if cell.value]
    assert len(set(map(look, key))) == len(key) == 7
    assert uses["=1+1"] == "Detail"
    assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row)


def test_a_long_table_is_cut_short_and_says_so(tmp_path):
    rows = [[f"R{n % 7}", f"P{n // 3}", 1 + n % 5] for n in range(600)]
    sheet, _ = shown(write_csv(tmp_path / "in.csv", [["Reviewer", "Paper", "Score"], *rows]))
    assert sheet.max_row < 215
    assert sheet.cell(sheet.max_row, 1).value == "Not shown: 401 more rows."


def test_it_outlives_an_update_and_an_anonymous_copy_has_none(tmp_path):
    sheet, _ = shown(write_csv(tmp_path / "in.csv", ROWS))
    succeed("update", tmp_path / "out.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx")["As read"].values) == list(
        sheet.values
    )
    succeed("update", tmp_path / "out.xlsx", "--anonymous", "-o", tmp_path / "copy.xlsx")
    assert "As read" not in openpyxl.load_workbook(tmp_path / "copy.xlsx").sheetnames
