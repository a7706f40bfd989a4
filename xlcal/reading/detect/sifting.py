"""Tells a grid's reviewers and submissions from its totals, amounts, titles and notes.

A name can be any word, so a heading alone settles only the plainest cases. Otherwise the figures
have to bear it out, and a line that only looks odd is a question.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import correlation, fmean, median

from xlcal.messages import Fix, Message
from xlcal.notices import warning
from xlcal.reading.detect.rubric import HIGHEST_SCORE
from xlcal.reading.findings import Assumption, Doubt, Finding, NotRead, Offer
from xlcal.reading.tables.lines import BEYOND_CHANCE, Line, Pool, without
from xlcal.reading.tables.totals import OFF_SCALE, Total, find_totals
from xlcal.reading.vocabulary import headings as words
from xlcal.reading.vocabulary.headings import is_placeholder, matches, mentions, plain, series
from xlcal.settings import Settings
from xlcal.sheets.captions import in_order_of_merit
from xlcal.sheets.values import label

_SUMMARY = (
    rf"{words.STATISTIC}|overall(?: {words.RATING})?|(?:final )?score|(?:count|sum|average) of .*"
)
_NO_SCORES = (
    rf"{words.TITLE}|{words.TRACK}|confidence|expertise"
    rf"|(?:{words.THING}|{words.PERSON}) ?{words.ID}"
)
_SELDOM_SCORES = rf"{words.FIGURE}|{words.DETAIL}|{words.OCCASION}|{words.PLACES}|{words.ID}|names?"
_MONEY = re.compile(r"\D{0,4}(?:\d{1,3}(?:[,. ']\d{3})+|\d{3,}|\d+ ?k)(?:[.,]\d\d?)?\D{0,4}")
_EDGE = 4  # lines at either end that are checked against all the others
_TIMES_LARGER = 5  # than the usual highest score, for an amount
_LEAST_AGREEMENT = 0.3  # as a correlation with the others
_MOST_SLOTS = 6
_MORE_THAN_ANYONE_READS = 20
_ONLY_TEXT = "only text"


@dataclass(frozen=True)
class Sifted:
    scores: list[Line]
    left_out: list[Line]
    describing: list[Line]  # of those, the ones that may say something of what they cross
    findings: list[Finding]


def sift(
    pool: Pool, lines: list[Line], side: int, are_reviewers: bool, settings: Settings
) -> Sifted:
    """`side` is the number of the line that holds the labels, or 0."""
    takes_words = not any(
        line.holds_numbers for line in lines if not matches(_SUMMARY, line.heading)
    )
    left_out = {
        line: why
        for line in lines
        if not settings.keeps(line.option_value)
        and (why := _plainly_no_scores(line, lines, takes_words))
    }
    # The option `range` gives a whole table, so no line in it is left out for its figures alone.
    by_figures = [] if settings.range else without(lines, *left_out)
    left_out |= dict.fromkeys(_amounts(by_figures, settings), "amounts")
    totals = find_totals(without(by_figures, *left_out))
    totals = {
        line: total for line, total in totals.items() if not settings.keeps(line.option_value)
    }
    left_out |= {line: "worked out from the scores" for line in totals if totals[line].is_certain}
    rest = without(lines, *left_out)
    if any(line.figures for line in rest if line.number > side):
        left_out |= {
            c: "no scores" for c in rest if c.number < side and (c.counts_up or not c.figures)
        }
    rest = without(lines, *left_out)

    doubts = {line: Message("follows from the others") for line in rest if line in totals}
    doubts |= dict.fromkeys(_not_in_totals(rest, totals, settings), Message("is in no total"))
    doubts |= dict.fromkeys(_beside_each_name(rest, settings), Message("stands beside each name"))
    numbers = {line.number for line in lines}
    for line in dict.fromkeys([*rest[:_EDGE], *rest[-_EDGE:]]):
        if not settings.keeps(line.option_value) and line.figures and line not in doubts:
            others = [other for other in rest if other is not line and other.figures]
            if _stands_apart(line, others, numbers):
                doubts[line] = Message("stands apart from the table")
            elif others and (oddity := _oddity(line, others, side, are_reviewers, settings)):
                doubts[line] = oddity
    findings = [*_not_read(pool, left_out), *_doubt(pool, doubts)]
    describing = [
        line for line, why in left_out.items() if why in ("no scores", "amounts", _ONLY_TEXT)
    ]
    return Sifted(rest, list(left_out), sorted(describing, key=lambda line: line.number), findings)


def numbered_slots(reviewers: Sequence[Line], submissions: int) -> Iterator[Finding]:
    """`Reviewer 1` may be whoever came first. Slots are columns, and fill from the left."""

    def all_match(pattern: str) -> bool:
        return all(matches(rf"(?:{pattern}) ?#?\w\d?", line.heading) for line in reviewers)

    fill_from_left = all(b.cells.keys() <= a.cells.keys() for a, b in pairwise(reviewers))
    could_be = fill_from_left and 1 < len(reviewers) <= _MOST_SLOTS
    many = all_match(f"{words.PERSON}|rev|r") and submissions >= _MORE_THAN_ANYONE_READS
    some = all_match(words.PERSON) and submissions >= BEYOND_CHANCE
    if all_match(f"review|{words.RATING}") or could_be and (many or some):
        yield Assumption("each one person", reviewers[0].heading + ", ...", "method")
        yield warning(
            "{names!r:3} were each taken to be one person. If they are just first, second and "
            "third reviews, calibration means nothing here: {fix}, or put each reviewer's name "
            "beside their score.",
            code="numbered_slots",
            names=[line.heading for line in reviewers],
            fix=Fix("method", "mean"),
        )


def _plainly_no_scores(line: Line, lines: list[Line], takes_words: bool) -> str:
    """Give the receipt's reason for leaving it out, or "" if it may hold scores."""
    if not line.cells and (not line.heading or is_placeholder(line.heading)):
        return "unused"
    if matches(_SUMMARY, line.heading):
        return "a summary"
    whose = re.fullmatch(rf"(.+?)(?:'s)?\W+(?:conf|{words.SURENESS}\w*)", plain(line.heading))
    is_confidence = whose and any(
        plain(other.heading).startswith(whose[1]) for other in without(lines, line)
    )
    if is_confidence or matches(_NO_SCORES, line.heading):
        return "no scores"
    if matches(words.MAXIMUM, line.heading) and _is_the_top(line, lines):
        return "no scores"
    if line.holds_numbers or line.holds_scores and takes_words:
        return ""
    is_prose = matches(words.PROSE, line.heading) and (line.cells or " " not in line.heading)
    if is_prose or matches(_SELDOM_SCORES, line.heading):
        return "no scores"
    return _ONLY_TEXT if line.sample and _is_side_text(line, lines) else ""


def _is_the_top(line: Line, lines: list[Line]) -> bool:
    """Max may be a judge, unless all of those figures are the highest score."""
    return line.size > 2 and set(line.figures.values()) == {max(other.top for other in lines)}


def _is_side_text(line: Line, lines: list[Line]) -> bool:
    """Text is a note, unless it stands where a mistyped score would."""
    if line.has_figure and 2 * len(line.figures) + 2 > len(line.sample):
        return False
    is_inside = any(c.figures for c in lines if c.number < line.number) and any(
        c.figures for c in lines if c.number > line.number
    )
    if not any(other.heading for other in lines):
        return len(line.sample) > 1 or len(label(line.sample[0]).split()) > 2
    own_series = series(line.heading)
    is_one_of_them = "0" in own_series and any(
        c.figures and series(c.heading) == own_series for c in lines
    )
    return not (is_one_of_them or is_inside and len(line.sample) < 3 and " " not in line.heading)


def _amounts(lines: list[Line], settings: Settings) -> Iterator[Line]:
    """Find money, years and the like: beyond any scale, and far above the other lines."""
    tops = sorted(line.top for line in lines if line.figures)
    least = max(HIGHEST_SCORE, _TIMES_LARGER * tops[(len(tops) - 1) // 2]) if tops else 0
    for line in lines:
        is_large = (
            len(line.figures) > 1 and line.top > least and median(line.figures.values()) > least
        )
        if line.heading and not settings.keeps(line.heading) and (is_large or _holds_money(line)):
            yield line


def _holds_money(line: Line) -> bool:
    if not matches(words.COST, line.heading) or line.top == HIGHEST_SCORE:
        return False
    return 2 * sum(bool(_MONEY.fullmatch(label(cell))) for cell in line.sample) > len(line.sample)


def _not_read(pool: Pool, left_out: dict[Line, str]) -> Iterator[Finding]:
    unused = Counter(
        line.is_row for line, why in left_out.items() if why == "unused" and line.heading
    )
    for is_row, count in unused.items():
        yield NotRead(
            Message("{count:unused row}" if is_row else "{count:unused column}", count=count)
        )
    for line, why in left_out.items():
        if why in ("amounts", "worked out from the scores"):
            yield Assumption("no scores", line.option_value, "keep")
        if why != "unused" and not matches(f"{words.TITLE}|{words.TRACK}", line.heading):
            yield NotRead(Message("{line}: {why}", line=pool.place(line), why=Message(why)))
        if why == _ONLY_TEXT and line.heading and _could_be_verdicts(line):
            yield warning(
                "Left out {line}, because it holds only text. If it does hold scores, type them as "
                "the others are typed. If not, {fix}.",
                code="line_left_out",
                line=pool.place(line),
                fix=Fix("ignore", line.option_value),
            )


def _could_be_verdicts(line: Line) -> bool:
    """Names, addresses and sentences could not."""
    return line.holds_scores or in_order_of_merit(line.names) is not None


def _oddity(
    line: Line, others: list[Line], side: int, are_reviewers: bool, settings: Settings
) -> Message | None:
    """Say how it is unlike scores, in a way that no reviewer or submission is by chance."""
    values, scale = list(line.figures.values()), settings.scale
    is_full = all(other.figures.keys() <= line.figures.keys() for other in others)
    is_inside = others[0].number < line.number < others[-1].number
    if line.number < side:
        return Message("stands before the names")
    is_in_turn = is_inside and not is_full
    if (
        matches(_SELDOM_SCORES, line.heading)
        and not is_in_turn
        and (are_reviewers or _is_no_title(line, others))
    ):
        return Message("is headed like something else")
    if are_reviewers and _is_odd_one_out(line, others):
        return Message("is not named like the others")
    if not is_full or len(values) < 3 or len(others) < 2:
        return None
    is_vouched_for = scale is not None and line.top <= scale.highest
    if min(values) > OFF_SCALE * max(other.top for other in others) > 0 and not is_vouched_for:
        return Message("holds far larger numbers than the others")
    least = min(min(other.figures.values()) for other in others)
    if len(values) >= BEYOND_CHANCE and _TIMES_LARGER * line.top < least and not scale:
        return Message("holds far smaller numbers than the others")
    if len(values) < BEYOND_CHANCE or series(line.heading) in {series(c.heading) for c in others}:
        return None
    is_each_once = len(set(values)) == len(values) or line.top > max(c.top for c in others)
    if is_each_once and _counts_places(line) and not any(map(_counts_places, others)):
        return Message("runs 1, 2, 3 like a rank")
    if line.decimals > max(other.decimals for other in others) + 1:
        return Message("has decimals, as if it were worked out from the others")
    return _oddity_in_a_reviewer(line, others) if are_reviewers and not is_inside else None


def _is_no_title(line: Line, others: list[Line]) -> bool:
    """No person is called Day or Room, but a film may be. So here it takes more than the word."""
    is_last = line.number > others[-1].number
    is_a_figure = matches(words.FIGURE, line.heading) or len(line.cells) == 1
    return is_last and is_a_figure or all("0" in series(other.heading) for other in others)


def _not_in_totals(lines: list[Line], totals: dict[Line, Total], settings: Settings) -> list[Line]:
    """The chair's own total shows where the scores start."""
    parts = [part for total in totals.values() if total.is_certain for part in total.parts]
    start = min((part.number for part in parts), default=0)
    ahead = [line for line in lines if line.figures and line.number < start]
    return [
        line for line in ahead if len(ahead) < len(parts) and not settings.keeps(line.option_value)
    ]


def _beside_each_name(lines: list[Line], settings: Settings) -> list[Line]:
    """Find `conf.` in `Ann, conf., Bob, conf.`, and give its first column."""
    counts = Counter(plain(line.heading) for line in lines if line.heading and not line.is_row)
    names = sum(count == 1 for count in counts.values())
    firsts = {plain(line.heading): line for line in reversed(lines)}
    repeated = (firsts[heading] for heading, count in counts.items() if 1 < count == names)
    return [line for line in repeated if not settings.keeps(line.heading)]


def _stands_apart(line: Line, others: list[Line], filled_rows: set[int]) -> bool:
    """As a key or a setting below the table does: one value, at the left, after a gap."""
    table = [other for other in others if len(other.figures) > 1]
    if len(line.cells) > 1 or len(table) < 2 or line.number < table[-1].number:
        return False
    has_gap = not filled_rows.issuperset(range(table[-1].number, line.number))
    return has_gap and line.is_row and min(line.cells) == min(min(other.cells) for other in table)


def _is_odd_one_out(line: Line, others: list[Line]) -> bool:
    """Size is, among J1, J2 and J3, or among Ann Lee, Bo Berg and Cy Diaz."""
    full_names = sum(words.is_full_name(other.heading) for other in others)
    # Facts such as Size stand in columns. In a row, a single word is a surname.
    if full_names > max(len(others) / 2, 2) and not line.is_row:
        named = [other.number for other in others if words.is_full_name(other.heading)]
        is_among_them = named[0] < line.number < named[-1]
        return bool(line.heading) and not (is_among_them or words.is_full_name(line.heading))
    usual, count = Counter(series(other.heading) for other in others).most_common(1)[0]
    is_series = "0" in usual and count > max(
        len(others) / 2, 1 if mentions(words.PERSON, usual) else 2
    )
    return is_series and series(line.heading) != usual and not mentions(words.PERSON, line.heading)


def _oddity_in_a_reviewer(line: Line, others: list[Line]) -> Message | None:
    """A day, a room or a team's size: a few whole numbers that have nothing to do with scores."""
    crossing = {n: [c.figures[n] for c in others if n in c.figures] for n in line.figures}
    pairs = [(line.figures[n], fmean(theirs)) for n, theirs in crossing.items() if theirs]
    own, theirs = zip(*pairs, strict=True) if pairs else ((), ())
    if len(set(own)) > 1 and len(set(theirs)) > 1 and correlation(own, theirs) > _LEAST_AGREEMENT:
        return None
    if _numbers_groups(list(own)):
        return Message("counts in groups, as a day or a room would")
    is_telling = len(others) > 2 and (len(own) >= 2 * BEYOND_CHANCE or len(set(own)) == 1)
    if is_telling and all(len(other.cells) < len(line.cells) for other in others):
        return Message("is the only one with no gap, and does not follow the others")
    return None


def _counts_places(line: Line) -> bool:
    """Whether its numbers are ranks: 1, 2, 3 in some order, or 1, 2, 2, 4."""
    values = sorted(line.figures.values())
    return len(set(values)) > max(1, len(values) / 2) and all(
        value == place or place > 1 and value == values[place - 2]
        for place, value in enumerate(values, 1)
    )


def _numbers_groups(values: list[float]) -> bool:
    """Whether they run 1, 1, 2, 2, 3, 3 or 1, 2, 3, 1, 2, 3, as days, rooms and tables do."""
    counting = [float(n) for n in range(1, len(set(values)) + 1)]
    runs = [(value, len(list(run))) for value, run in groupby(values)]
    in_runs = [value for value, _ in runs] == counting and all(size > 1 for _, size in runs)
    in_turn = values == (counting * len(values))[: len(values)]
    return 1 < len(counting) <= len(values) / 2 and (in_runs or in_turn)


def _doubt(pool: Pool, oddities: dict[Line, Message]) -> Iterator[Doubt]:
    if not oddities:
        return
    names = list(dict.fromkeys(line.option_value for line in oddities))
    question = warning(
        "{causes:^}. There may be no scores there.",
        code="odd_line",
        causes=[
            Message("{line} {oddity}", line=pool.place(line), oddity=oddity)
            for line, oddity in oddities.items()
        ],
    )
    offers = [
        Offer(Message("there are no scores in {names!r}", names=names), {"ignore": names}),
        Offer(Message("there are scores in {names!r}", names=names), {"keep": names}),
    ]
    for name in names if len(names) == 2 else ():
        others = [other for other in names if other != name]
        clause = Message("of those, only {name!r} holds scores", name=name)
        offers.append(Offer(clause, {"keep": [name], "ignore": others}))
    yield Doubt(question, offers, is_of_layout=True)
