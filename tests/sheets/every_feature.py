"""Writes tests/samples/formats/every-feature.*: `python -m tests.sheets.every_feature`."""

import datetime
import subprocess
import tempfile
from pathlib import Path

import xlsxwriter

from tests.files import SAMPLES

VALUES = [
    (7, "000"),
    (1.1, "0.00"),
    (1.125, "0.00"),
    (0.85, "0%"),
    (-1200.5, "$#,##0.00"),
    (1e20, "General"),
    (True, "General"),
    (False, "General"),
    (datetime.date(2026, 3, 5), "yyyy-mm-dd"),
    (datetime.datetime(2026, 3, 5, 14, 30, 15), "yyyy-mm-dd hh:mm:ss"),
    (datetime.time(9, 30), "hh:mm"),
    (datetime.timedelta(hours=30), "[h]:mm"),
    ("007", "@"),
    ("true", "General"),
    (" Zoë   李\nMüller <&>", "General"),
    ("  ", "General"),
]
FORMULAS = [
    *("1/0", "NA()", '"a"+1', '""', '"a;[.B1]"&"b"', "1=1", "SUM(Scores!B2:D2)", "SUM(A20:C20)"),
    *("AVERAGE(A20,B20)", "'Ann''s, day 1.5'!C9", "SUMPRODUCT(A20:B20,A$1:B$1)", "SUM({1,2;3,4})"),
]
NAMES = {
    "xlcal_scores_at": "Scores!$B$2:$D$5",
    "corner": "'Ann''s, day 1.5'!$A$1",
    "both": "Scores!$B$2:$B$5,'Ann''s, day 1.5'!$A$1:$B$2",
    "slots": "12",
    "Scores!own": "Scores!$A$1",
    "Values!own": "Values!$B$2:$C$3",
    "Values!corner": "Values!$A$1",
}


def write(path):
    with xlsxwriter.Workbook(path) as workbook:
        struck = workbook.add_format({"font_strikeout": True})
        sheet = workbook.add_worksheet("Scores")
        sheet.write_row("A1", ["Paper", "Ann", "Bob", "Cy"])
        for row, scores in enumerate([[3, 3, 3], [1, None, 2], [4.5, 5, 4], [2, 2, 1]], 1):
            sheet.write_row(row, 0, [f"P{row}", *scores])
        sheet.repeat_rows(0)
        sheet.autofilter("A1:D5")

        sheet = workbook.add_worksheet("Values")
        for row, (value, code) in enumerate(VALUES):
            sheet.write(row, 0, value, workbook.add_format({"num_format": code}))
        for row, formula in enumerate(FORMULAS, 1):
            sheet.write_formula(row, 4, formula, None, "")
        sheet.write_array_formula("G1:H1", "{=Scores!B2:C2*2}", None, "")
        sheet.write_array_formula("G2:G2", "{=SUM(A20:B20*2)}", None, "")
        sheet.write_url("G3", "mailto:ann@example.org")
        sheet.write_rich_string("G4", "Deep ", workbook.add_format({"bold": True}), "Nets")
        sheet.write_comment("G4", "A note on a filled cell")
        sheet.write_comment("G5", "A note on an empty cell")

        sheet = workbook.add_worksheet("Ann's, day 1.5")
        sheet.merge_range("A1:C1", "Across")
        sheet.merge_range("A2:A4", "Down")
        for row in range(1, 6):
            sheet.write_row(row, 1, [1, 1])
        sheet.write_row("B7", [2, 2], struck)
        sheet.set_column("E:E", None, struck)
        sheet.write_column("E1", [5, 6])
        sheet.set_row(4, options={"hidden": True, "level": 1})
        sheet.set_column("C:D", options={"hidden": True, "level": 1})
        sheet.write("IV300", "far")
        sheet.hide()
        for name, reference in NAMES.items():
            workbook.define_name(name, f"={reference}")


def convert(path, ending, folder, profile):
    office = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*office, "--convert-to", ending, "--outdir", folder, path], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary, "every-feature.xlsx")
        write(source)
        for ending in ("xlsx", "ods", "xls"):
            convert(source, ending, SAMPLES / "formats", Path(temporary, "profile"))
