"""The tables that the workbook, the CSV and the worksheet functions all show."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from xlcal.decisions.reasons import decimals
from xlcal.report.receipt import receipt_lines
from xlcal.report.summary import advice_lines, decision_lines, ranked_by
from xlcal.results import Result, Submission
from xlcal.scale import Scale

Value = str | float | None

_FINDING_WIDTH = 250  # characters: Excel takes at most 255 in one cell of a function's array
FLAG_WORDS = {
    "borderline": "borderline",
    "split": "split",
    "few_reviews": "too few reviews",
    "low_confidence": "low confidence",
    "methods_disagree": "methods disagree",
    "against_reviews": "reviews speak against the final decision",
}
CHANCE = '[<0.005]"<1%";[>=0.995]">99%";0%'
SCORE_HEADINGS = {
    "combined": "Combined score",
    "mean": "Plain mean",
    "rate": "RATE score",
    "qp": "Quadratic program",
}


@dataclass(frozen=True)
class Column:
    key: str  # the name by which code finds it, whatever its heading
    heading: str
    width: float  # in characters
    number_format: str | None  # None for text
    value: Callable[[Any], Value]


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    records: Sequence[Any]

    def position(self, key: str) -> int:
        return [column.key for column in self.columns].index(key)

    def cells(self) -> list[list[Value]]:
        """The headings, and then a row for each record."""
        by_column = (map(column.value, self.records) for column in self.columns)
        rows = map(list, zip(*by_column, strict=True))
        return [[column.heading for column in self.columns], *rows]


def inert(value: Value) -> Value:
    """A spreadsheet would run text such as =1+1 on opening a CSV file. Numbers stay numbers."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def ranking_table(result: Result, first_score: str | None = None) -> Table:
    """With a quota for each track, one track follows another, each with its own cut.

    `first_score` is the method whose score comes first. Unless it is given, no column moves when
    an edit changes the verdict, and with it the method that `auto` ranks by.
    """
    asked_for = result.settings.method
    method = first_score or ("combined" if asked_for == "auto" else asked_for)
    outcome = "proposal" if result.settings.prizes else "decision"
    keys = [
        *("rank", "id", "title", "track", "track_rank", outcome, "p_accept", "p_first"),
        *("cost", "running_total", "would_fit", method),
        *criterion_keys(result),
        *("combined", "low", "high"),
        *("rank_best", "rank_worst", "scores", "mean", "mean_rank", "move", "reviews", "median"),
        *("weighted_mean", "rate", "qp", "flags", "pivotal", "next", "conflicts"),
        *("proposal", "final", "note", "reason"),
    ]
    return Table(chosen(submission_columns(result), keys), by_track(result))


def agenda_table(result: Result) -> Table:
    item = {name: number for number, name in enumerate(result.agenda, 1)}
    keys = [
        *("id", "title", "track", "proposal", "p_accept", "cost", "scores", "conflicts"),
        *("flags", "reason", "pivotal", "next"),
    ]
    return Table(
        [
            Column("item", "Item", 7, "0", lambda s: item[s.id]),
            *chosen(submission_columns(result), keys),
        ],
        sorted((s for s in result.submissions if s.id in item), key=lambda s: item[s.id]),
    )


def chosen(columns: dict[str, Column], keys: Iterable[str]) -> list[Column]:
    return [columns[key] for key in dict.fromkeys(keys) if key in columns]


def by_track(result: Result) -> list[Submission]:
    """Best first, within each track that has a cut. One in several tracks stands in its first."""
    cuts = list(enumerate(result.cuts))
    position = {name: n for n, cut in reversed(cuts) for name in cut.members}
    return sorted(result.submissions, key=lambda s: position.get(s.id, len(cuts)))


def criterion_keys(result: Result) -> list[str]:
    return [f"criterion:{criterion.name}" for criterion in result.reading.panel.criteria]


def submission_columns(result: Result) -> dict[str, Column]:
    """By key, and only those that this result can fill. A record is a `Submission`."""
    panel, settings, rows = result.reading.panel, result.settings, result.submissions
    present = {
        "title": panel.titles,
        "track": panel.tracks,
        "track_rank": any(s.track_rank for s in rows),
        "weighted_mean": panel.reviews.confidence is not None,
        "cost": panel.costs,
        "would_fit": settings.budget is not None,
        "running_total": settings.budget is not None,
        "p_first": settings.prizes,
        "conflicts": panel.conflicts,
        "final": any(s.final for s in rows),
        "note": any(s.note for s in rows),
        "outcome": any(s.outcome for s in rows),
        **dict.fromkeys(("decision", "proposal", "p_accept", "pivotal", "next"), result.cuts),
    }
    columns = [*_fields(result), *_derived(result), *_criteria(result)]
    return {column.key: column for column in columns if present.get(column.key, True)}


def _fields(result: Result) -> list[Column]:
    """The columns that show a field of `Submission` as it is."""
    points = _points(result)
    sized = (
        ("rank", "Rank", 8, "0"),
        ("track_rank", "Rank in track", 10, "0"),
        ("decision", "Decision", 11, None),
        ("p_accept", chance_heading(result), 15, CHANCE),
        ("p_first", "Chance of being the best", 14, CHANCE),
        ("cost", "Amount", 13, money_format(result)),
        *((key, heading, 12, points) for key, heading in SCORE_HEADINGS.items()),
        ("low", "Score could be from", 11, points),
        ("high", "Score could be up to", 11, points),
        ("rank_best", "Rank at best", 9, "0"),
        ("rank_worst", "Rank at worst", 9, "0"),
        ("mean_rank", "Rank by plain mean", 12, "0"),
        ("reviews", "Reviews", 10.5, "0"),
        ("median", "Median", 10, points),
        ("weighted_mean", "Mean weighted by confidence", 16, points),
        ("reason", "Why", 80, None),
    )
    fitted = (
        ("id", "Submission", 30),
        ("title", "Title", 40),
        ("track", "Track", 24),
        ("proposal", "xlcal proposes", 32),
        ("final", "Final decision", 20),
        ("note", "Note", 40),
        ("outcome", "Outcome", 20),
    )
    rows = result.submissions
    return [
        *(
            Column(key, heading, width, shown, attrgetter(key))
            for key, heading, width, shown in sized
        ),
        *(text_column(key, heading, attrgetter(key), rows, most) for key, heading, most in fitted),
    ]


def chance_heading(result: Result) -> str:
    return "Chance of deserving a prize" if result.settings.prizes else "Chance of making the cut"


def _derived(result: Result) -> list[Column]:
    rows, given = result.submissions, score_writer(result.reading.reviews.scale)
    pivotal = {p.submission: f"{given(p.score)} from {p.reviewer}" for p in result.pivotal_reviews}
    change = {advised.submission: advised.p_change for advised in result.next_reviews}
    total = {
        name: amount
        for cut in result.cuts
        for name, amount in zip(cut.members, cut.running_total, strict=False)
    }
    fitting = {name: "yes" for cut in result.cuts for name in cut.would_fit}
    leaving = who_leaves(result)

    def scores(submission: Submission) -> str | None:
        return ", ".join(map(given, submission.scores)) or None

    def flags(submission: Submission) -> str | None:
        return ", ".join(FLAG_WORDS[flag] for flag in submission.flags) or None

    one_more = "Chance that one more review changes it"
    return [
        text_column("scores", "Scores given", scores, rows, 30),
        text_column("flags", "Flags", flags, rows, 44),
        text_column("pivotal", "Hangs on this review", lambda s: pivotal.get(s.id), rows, 26),
        text_column("conflicts", "Leaves the room", lambda s: leaving.get(s.id), rows, 30),
        Column("move", "Move against plain mean", 14, "+0;-0;0", _mover(rows)),
        Column("would_fit", "Fits in what is left", 12, None, lambda s: fitting.get(s.id)),
        Column("next", one_more, 21, CHANCE, lambda s: change.get(s.id)),
        Column(
            "running_total", "Running total", 14, money_format(result), lambda s: total.get(s.id)
        ),
    ]


def _criteria(result: Result) -> list[Column]:
    def column(key: str, name: str) -> Column:
        return Column(key, f"Mean: {name}", 12, _points(result), lambda s: s.criteria[name])

    names = (criterion.name for criterion in result.reading.panel.criteria)
    return list(map(column, criterion_keys(result), names))


def score_writer(scale: Scale) -> Callable[[float], str]:
    """Writes a score as its reviewer gave it: a word, or a number."""
    words = {value: word for word, value in scale.words}

    @cache
    def written(score: float) -> str:
        is_as_typed = round(score, 4) == score  # and not a rubric's mean, such as 2.3333
        shown = score if is_as_typed else round(score, decimals(scale))
        # A true minus sign, because text that starts with a hyphen would need escaping.
        return words.get(score) or f"{shown:g}".replace("-", "−")

    return written


def who_leaves(result: Result) -> dict[str, str]:
    """For each submission, the reviewers who have a conflict with it."""
    people: dict[str, list[str]] = {}
    for reviewer, submission in sorted(result.reading.panel.conflicts):
        people.setdefault(submission, []).append(reviewer)
    return {submission: ", ".join(names) for submission, names in people.items()}


def _mover(submissions: Sequence[Submission]) -> Callable[[Submission], int | None]:
    """Places gained against the plain mean. Any place within a tie there is no move."""
    sharing = Counter(submission.mean_rank for submission in submissions)

    def move(submission: Submission) -> int | None:
        rank, first = submission.rank, submission.mean_rank
        if rank is None or first is None:
            return None
        last = first + sharing[first] - 1
        return min(max(rank, first), last) - rank

    return move


def reviewer_table(result: Result) -> Table:
    rows, points = result.reviewers, _points(result)
    signed = f"+{points};-{points};{points}"
    numbers = (
        ("reviews", "Reviews", 10.5, "0"),
        ("mean", "Mean score given", 12, points),
        ("leniency", "Leniency (points; minus is harsh)", 18, signed),
        ("leniency_low", "Leniency from", 11, signed),
        ("leniency_high", "Leniency up to", 11, signed),
        ("spread", "Spread (1 is typical)", 13, "0.00"),
        ("spread_low", "Spread from", 10, "0.00"),
        ("spread_high", "Spread up to", 10, "0.00"),
        ("reliability", "Reliability (1 is typical)", 14, "0.00"),
        ("reliability_low", "Reliability from", 11.5, "0.00"),
        ("reliability_high", "Reliability up to", 11.5, "0.00"),
        ("rate_weight", "RATE weight", 10, "0.000"),
        ("qp_slope", "Quadratic program slope", 15, "0.00"),
        ("qp_offset", "Quadratic program offset", 16, signed),
    )
    columns = [
        text_column("id", "Reviewer", attrgetter("id"), rows, 36),
        text_column("description", "In plain words", attrgetter("description"), rows, 50),
        *(
            Column(key, heading, width, shown, attrgetter(key))
            for key, heading, width, shown in numbers
        ),
    ]
    links: dict[str, list[str]] = {}
    for link in result.linking_reviews:
        links.setdefault(link.reviewer, []).append(link.submission)
    if links:
        heading = "Could link separate groups by reviewing"
        listed = {reviewer: ", ".join(names) for reviewer, names in links.items()}
        columns.append(Column("links", heading, 26, None, lambda r: listed.get(r.id)))
    return Table(columns, rows)


def check_table(result: Result) -> Table:
    """What was read, and every notice. A long finding goes on in the rows below its label."""
    # CALIBRATE_SCORES and the ranking show the quadratic program, and have no room for its note.
    notices = dict.fromkeys(filter(None, [*result.notices, result.qp_note]))
    findings = [
        *((line.label, line.text.worded("formula")) for line in receipt_lines(result)),
        *(
            ("Warning" if notice.level == "warning" else "Note", notice.worded("formula"))
            for notice in notices
        ),
        ("Ranked by", ranked_by(result)),
        ("Verdict", result.verdict.text),
        *((line.label, line.text) for line in decision_lines(result, "formula") if result.cuts),
        *((line.label, line.text) for line in advice_lines(result)),
    ]
    rows = [
        (None if number else label, part)
        for label, text in findings
        for number, part in enumerate(textwrap.wrap(text, _FINDING_WIDTH))
    ]
    columns = [
        Column("check", "Check", 18, None, lambda row: row[0]),
        Column("finding", "Finding", 100, None, lambda row: row[1]),
    ]
    return Table(columns, rows)


def _points(result: Result) -> str:
    return "0." + "0" * decimals(result.reading.reviews.scale)


def money_format(result: Result) -> str:
    is_whole = all(cost == round(cost) for cost in result.reading.panel.costs.values())
    return "#,##0" if is_whole else "#,##0.00"


def text_column(
    key: str, heading: str, value: Callable[[Any], Value], records: Sequence[Any], most: int
) -> Column:
    """As wide as its text, judged on a sample, with room for the heading's filter button."""
    sample = records[:: len(records) // 500 + 1]
    longest = max((len(str(value(record) or "")) for record in sample), default=0)
    longest_word = max(map(len, heading.split()), default=0)
    return Column(key, heading, min(most, max(longest + 3, longest_word + 5)), None, value)
