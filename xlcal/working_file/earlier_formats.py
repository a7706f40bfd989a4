"""The record of a result in an earlier format, made up to date.

The first release stored no record, so that one is made from the sheets. The words and keys below
are those of the earlier releases, and so can never change.
"""

import re
from contextlib import suppress
from dataclasses import asdict, fields
from typing import Any

from xlcal.decisions.finals import ordinary_meaning
from xlcal.notices import InputError
from xlcal.reading.receipt import unless_nan
from xlcal.report.history import INPUT
from xlcal.report.ledger import HowRead
from xlcal.scale import parse_scale
from xlcal.sheets.cells import Sheet
from xlcal.sheets.headed_table import table_under
from xlcal.sheets.values import label, number

Stored = dict[str, Any]  # a record as JSON

CHANGES = "Changes"  # the sheet of format 1 that History has replaced
SHEETS = ("Summary", "Ranking", "Charts", "Reviewers")

_HEADINGS = [
    *("Item", "Rank", "Submission", "Title", "Track", "Rank in track", "Decision"),
    *("Chance of making the cut", "Combined score", "Score could be from", "Score could be up to"),
    *("Rank at best", "Rank at worst", "Scores given", "Plain mean", "Rank by plain mean"),
    *("Move against plain mean", "Reviews", "Median", "Mean weighted by confidence", "RATE score"),
    *("Quadratic program", "Flags", "Hangs on this review", "Why"),
    "Chance that one more review changes it",
]
_REVIEW_HEADINGS = {
    **{"reviewer": "Reviewer", "submission": "Submission", "score": "Score"},
    **{"confidence": "Confidence", "place": "Read from"},
}
_SETTINGS: dict[str, Any] = {
    **dict.fromkeys(("method", "scale", "accept", "qp mode"), str),
    **dict.fromkeys(("accept above", "reject below", "beta", "theta", "sigma"), float),
    **dict.fromkeys(("stretch", "anonymous"), bool),
    "rounds": int,
    "drop reviewers": lambda names: names.split(", "),
}


def from_format_1(old: Stored, changes: Sheet | None) -> Stored:
    panel, standings = old["panel"], old["standings"]
    # HotCRP's decisions were kept as a mere column, under its own heading.
    decisions = panel.get("details", {}).pop("decision", {})
    no_criteria = [None] * len(panel.get("weights", ()))
    words = {name: own[4] for name, own in standings.items()}
    words |= {name: typed for name, (_, typed) in old.get("filled_in", {}).items()}
    events = [[INPUT, each["name"], "", each["sha256"]] for each in old["sources"]]
    with suppress(KeyError):
        for row in _rows(changes, "Submission") if changes else ():
            events.append(["Change", row["What changed, and why"], row["Submission"]])
    return old | {
        "standings": {
            name: [*own[:5], ordinary_meaning(own[4])] for name, own in standings.items()
        },
        "ledger": {
            "reviews": [
                [reviewer, name, score, None, no_criteria, ""]
                for name, own in standings.items()
                for reviewer, score in own[5].items()
            ],
            "dropped": [
                [*own[:3], unless_nan(own[3]), list(map(unless_nan, own[4])), own[5]]
                for own in old.get("dropped", ())
            ],
            "scale": old["scale"],
            "facts": panel
            | {
                "submissions": list(standings),
                "reviewers": old["reviewers"],
                "titles": old["titles"],
                "decisions": {n: str(w) for n, w in decisions.items() if w != "Unspecified"},
            },
            "how_read": {each.name: old[each.name] for each in fields(HowRead) if each.name in old},
        },
        "history": [["", [["Run", "The last run of a release that kept no History."], *events]]],
        "typed_words": {name: word for name, word in words.items() if word},
        "filled_in": {name: shown for name, (shown, _) in old.get("filled_in", {}).items()},
    }


def from_first_release(sheets: dict[str, Sheet]) -> Stored:
    """Give format 1. Raises KeyError or ValueError if the chair took out something it needs."""
    lines = [(label(row.get(1)), label(row.get(2))) for row in sheets["Summary"].rows.values()]
    summary = dict(lines)
    options, scale = _options(summary["Settings"]), None
    with suppress(InputError):  # where all scores were the same, so were the ends of the scale
        scale = asdict(parse_scale(options["scale"]))
    if summary["Scale"].startswith("ASSUMED"):
        del options["scale"]
    ranking = {row["Submission"]: row for row in _rows(sheets["Ranking"], "Submission")}
    scores: dict[str, dict[str, float]] = {name: {} for name in ranking}
    for row in _rows(sheets["Reviews"], "Reviewer") if "Reviews" in sheets else ():
        if (score := number(row.get("Score"))) is not None:
            scores.setdefault(row["Submission"], {})[row["Reviewer"]] = score
    is_anonymous = options.get("anonymous", False)
    has_source = "SHA-256" in summary
    return {
        "standings": {name: _standing(ranking.get(name, {}), own) for name, own in scores.items()},
        "options": None if is_anonymous and "drop_reviewers" in options else options,
        "is_anonymous": is_anonymous,
        "scale": scale,
        "titles": {name: row["Title"] for name, row in ranking.items() if "Title" in row},
        "reviewers": [row["Reviewer"] for row in _rows(sheets["Reviewers"], "Reviewer")],
        "panel": {"tracks": {n: [row["Track"]] for n, row in ranking.items() if "Track" in row}},
        "sources": [{"name": summary["Input"], "sha256": summary["SHA-256"]}] if has_source else [],
        "headings": {"Ranking": _HEADINGS, "Agenda": _HEADINGS},
        "review_headings": _REVIEW_HEADINGS,
    }


def _options(line: str) -> dict[str, Any]:
    """Parse a line such as `method: combined; scale: 1:5; accept above: 0.9`."""
    _, *parts = re.split(rf"(?:^|; )({'|'.join(_SETTINGS)}): ", line)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {name.replace(" ", "_"): _SETTINGS[name](text) for name, text in pairs}


def _rows(sheet: Sheet, key: str) -> list[dict[str, str]]:
    """Give each row that has a `key`, as text by heading."""
    table = table_under(sheet, key)
    if table is None:
        raise KeyError(key)
    headings = {column: label(cell) for column, cell in sheet.rows[table.top].items()}
    rows = (
        {headings.get(n, ""): label(cell) for n, cell in row.items()} for _, row in table.body()
    )
    return [row for row in rows if key in row]


def overtyped_decisions(sheets: dict[str, Sheet]) -> dict[str, str]:
    """Find what a chair typed over the proposals, since that release had no column for it."""
    rows = _rows(sheets["Ranking"], "Submission")
    return {
        row["Submission"]: row["Decision"]
        for row in rows
        if "Decision" in row and row["Decision"] != _as_written(row)
    }


def _as_written(row: dict[str, str]) -> str | None:
    """Give the Decision that the row's flags and chance imply."""
    if "borderline" in row.get("Flags", ""):
        return "discuss"
    chance = number(row.get("Chance of making the cut"))
    if chance is None or row.get("Decision") == "discuss":
        return row.get("Decision")
    return "accept" if chance > 0.5 else "reject"


def _standing(row: dict[str, str], scores: dict[str, float]) -> list[Any]:
    rank, decision = number(row.get("Rank")), _as_written(row)
    is_above = {"accept": True, "reject": False}.get(decision or "")
    return [int(rank) if rank else None, decision, None, is_above, None, scores]
