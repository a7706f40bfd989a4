"""The result as JSON and as CSV."""

import re
from collections.abc import Iterable
from operator import methodcaller
from pathlib import Path

import msgspec

from xlcal.notices import Notice, note
from xlcal.report.provenance import methods_paragraph, settings_used
from xlcal.report.receipt import receipt_lines, receipt_record
from xlcal.report.tables import Value, inert, ranking_table
from xlcal.results import CutLine, Result
from xlcal.version import VERSION

JSON_FORMAT = 1

# A spreadsheet may split on semicolons or tabs too, and the csv module would leave those bare.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def write_json(result: Result, path: Path) -> None:
    document = {
        "format": JSON_FORMAT,
        "version": VERSION,
        "settings": settings_used(result),
        "input": receipt_record(result),
        "verdict": result.verdict,
        "ranked_by": result.ranked_by,
        "qp_mode": result.qp_mode,
        "cuts": [_cut(cut) for cut in result.cuts],
        "special_prizes": result.special_prizes,
        "submissions": result.submissions,
        "reviewers": result.reviewers,
        "agenda": result.agenda,
        "pivotal_reviews": result.pivotal_reviews,
        "next_reviews": result.next_reviews,
        "linking_reviews": result.linking_reviews,
        "changes": result.changes,
        "notices": [
            {"level": n.level, "message": n.message, "location": n.location, "code": n.code}
            for n in (*result.notices, *_assumed_scale(result))
        ],
        "methods_paragraph": methods_paragraph(result),
    }
    # The standard library's encoder would take a sixth of a large panel's whole run.
    encoded = msgspec.json.encode(document, enc_hook=methodcaller("item"))  # for NumPy's numbers
    path.write_bytes(encoded + b"\n")


def _cut(cut: CutLine) -> dict[str, object]:
    by_kind: dict[str, dict[str, object]] = {
        "slots": {},
        "budget": {"budget": cut.budget, "spent": cut.spent, "would_fit": cut.would_fit},
        "prizes": {"places": cut.places},
    }
    return {
        "track": cut.track,
        "slots": cut.slots,
        "submissions": cut.submissions,
        **by_kind[cut.kind],
    }


def _assumed_scale(result: Result) -> list[Notice]:
    """The other outputs say so in their receipt."""
    return [
        note("Scale: {text}", code="scale_assumed", text=line.text)
        for line in receipt_lines(result)
        if line.key == "scale" and line.is_guess
    ]


def write_csv(result: Result, path: Path) -> None:
    # Without the byte-order mark, Excel garbles accents.
    write_rows(ranking_table(result, result.ranked_by).cells(), path, "utf-8-sig")


def write_rows(rows: Iterable[Iterable[Value]], path: Path, encoding: str) -> None:
    with path.open("w", newline="", encoding=encoding) as file:
        file.writelines(",".join(map(_field, row)) + "\r\n" for row in rows)


def _field(value: Value) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = str(inert(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
