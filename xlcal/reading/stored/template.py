"""A filled template: its Settings, and its entry table without the formulas around it.

A format is a set of defined names, which spreadsheets keep up to date as rows are inserted and
sheets renamed, and which the template's formulas use too. Chairs store these files, so every later
release must go on reading them.

Format 1 says where the table is. What is in it is detected, as in any other file.

    xlcal_format            the format's number
    xlcal_grid, xlcal_list  (one of them) the entry table, with its headings
    xlcal_beside            the columns of formulas to its right, from their headings down
    xlcal_below             (a grid) the rows of formulas under it, from their labels across
    xlcal_worst, xlcal_best the ends of the scale, or
    xlcal_words             its words, from worst to best
    xlcal_beta, xlcal_accept

Format 2 also says what each line is, so that nothing is guessed.

    xlcal_reviewers         (a grid) its first column or its first row, whichever names them
    xlcal_titles            (a grid, optional) a line beside the names of the submissions
    xlcal_submission, xlcal_reviewer, xlcal_confidence   (a list) those columns' headings
    xlcal_scores            (a list) the column of scores, unless there is
    xlcal_comments          (a list, optional) the column for the authors, right of the table
    xlcal_weights           the row above the headings. Each column between the reviewer's and the
                            confidence's is then a criterion, with its weight in that row
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from xlcal.notices import InputError
from xlcal.reading.layout import Describing, Label, Layout, column_label, row_label, runs
from xlcal.reading.raw import Context, LocatedTable, grid_context
from xlcal.reading.stored.cell_options import accept_option, number_option, scale_option
from xlcal.reading.tables.comments import stored_comment_columns
from xlcal.reading.vocabulary.headings import TITLE, TRACK, is_placeholder, matches
from xlcal.reading.vocabulary.scores import known_words
from xlcal.scale import folded
from xlcal.settings import Options, Settings, settings_from
from xlcal.sheets.cells import Area, Book, Cell, Sheet, address, parse_reference
from xlcal.sheets.values import described, is_error, is_mark, label, number, rating, remedy

FORMAT = 2
COUNTS = "Reviews"  # how the first row and the first column of formulas are labelled
REVIEWER, SUBMISSION = "Reviewer", "Submission"
CORNER, TURNED_CORNER = f"{REVIEWER} \\ {SUBMISSION}", f"{SUBMISSION} \\ {REVIEWER}"

_START_AGAIN = "Undo that change, or copy the scores into a new template."


@dataclass(frozen=True)
class Template:
    options: Options
    sheet: Sheet
    area: Area  # the entry table, without the formulas around it
    table: LocatedTable | None = None  # None for format 1


@dataclass(frozen=True)
class _Area:
    sheet: Sheet
    top: int
    left: int
    bottom: int
    right: int

    def cells(self) -> list[Cell]:
        return [cell for row in self.sheet.rows_in(self.edges).values() for cell in row.values()]

    @property
    def edges(self) -> Area:
        return self.top, self.left, self.bottom, self.right

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def at(self, row: int, column: int) -> Cell:
        return self.sheet.rows.get(row, {}).get(column)

    @property
    def first(self) -> Cell:
        return self.at(self.top, self.left)

    @property
    def reference(self) -> str:
        return f"{address(self.top, self.left)}:{address(self.bottom, self.right)}"


def read_template(book: Book, comments_column: str | None = None) -> Template | None:
    """None for any other workbook."""
    if "xlcal_format" not in book.names:
        return None
    version = _format(_area(book, "xlcal_format"))
    options = _options(book)
    words = known_words(settings_from(options).scale)
    table = _table(book, words)
    is_grid = "xlcal_grid" in book.names
    if is_grid:
        in_rows = version == 1 or _area(book, "xlcal_reviewers").bottom > table.top
        options["reviewers_in"] = "rows" if in_rows else "columns"
    if version == 1:
        return Template(options, table.sheet, table.edges)
    if is_grid:
        titles = _find(book, "xlcal_titles")
        return Template(options, table.sheet, table.edges, _grid(table, in_rows, words, titles))
    weights = _find(book, "xlcal_weights")
    area = replace(table, top=weights.top if weights else table.top).edges
    return Template(options, table.sheet, area, _with_comments(book, table, comments_column))


def _with_comments(book: Book, table: _Area, wanted: str | None) -> LocatedTable:
    located, own = _list(book, table), _find(book, "xlcal_comments")
    _, first, _, last = located.layout.scores[0]
    headings = {
        n: cell for n, cell in table.sheet.rows[table.top].items() if not first <= n <= last
    }
    comments = stored_comment_columns(headings, own.left if own else None, wanted)
    return replace(located, layout=replace(located.layout, comments=comments))


def live_table(sheet: Sheet, settings: Settings) -> LocatedTable | None:
    """Give the layout of a range from a template's own formula, known by its headings."""
    headings = sheet.rows.get(1, {})
    whole = _Area(sheet, 1, 1, max(sheet.rows), sheet.width)
    if headings.get(1) in (CORNER, TURNED_CORNER):
        way = settings.reviewers_in or ("rows" if headings[1] == CORNER else "columns")
        return _grid(whole, way == "rows", known_words(settings.scale), None)
    *scores, last = list(map(label, headings.values()))[2:] or [""]
    has_criteria = bool(scores) and all("(weight " in heading for heading in scores)
    is_ours = [headings.get(1), headings.get(2), last] == [SUBMISSION, REVIEWER, "Confidence"]
    if not (is_ours and len(headings) == sheet.width and (has_criteria or scores == ["Score"])):
        return None
    criteria = row_label(1, 3, sheet.width - 1) if has_criteria else ()
    return _listed(whole, (2, 1), (3, sheet.width - 1), sheet.width, criteria, {})


def _find(book: Book, name: str) -> _Area | None:
    sheet_name, _, reference = book.names.get(name, "").rpartition("!")
    if sheet_name.startswith("'"):
        sheet_name = sheet_name[1:-1].replace("''", "'")
    for sheet in book.sheets:
        if sheet.name == sheet_name and reference and "#" not in reference:
            return _Area(sheet, *parse_reference(reference))
    return None


def _area(book: Book, name: str) -> _Area:
    if area := _find(book, name):
        return area
    raise InputError(
        "This is an xlcal template, but the cells named {name} have been deleted, or their sheet "
        "has. {advice}",
        code="broken_template",
        name=name,
        advice=_START_AGAIN,
    )


def _format(area: _Area) -> int:
    version = number(area.first)
    if version is not None and version > FORMAT:
        raise area.sheet.refusal(
            area.top,
            area.left,
            "says that this template has format {version}, and this xlcal reads up to {newest}. "
            "Upgrade xlcal.",
            code="newer_template",
            version=version,
            newest=FORMAT,
        )
    if version is None or version not in range(1, FORMAT + 1):
        raise area.sheet.refusal(
            area.top,
            area.left,
            "should hold the template's format version. {advice}",
            code="broken_template",
            advice=_START_AGAIN,
        )
    return int(version)


def _options(book: Book) -> Options:
    if "xlcal_words" in book.names:
        scale = _setting(book, ["xlcal_words"], lambda words: {"scale": scale_option(words, None)})
    else:
        scale = _setting(
            book,
            ["xlcal_worst", "xlcal_best"],
            lambda worst, best: {"scale": scale_option(worst, _only(best))},
        )
    beta = _setting(
        book, ["xlcal_beta"], lambda cells: {"beta": number_option("beta", _only(cells))}
    )
    accept = _setting(book, ["xlcal_accept"], lambda cells: {"accept": accept_option(_only(cells))})
    return scale | beta | accept


def _setting(book: Book, names: list[str], parse: Callable[..., Options]) -> Options:
    """The option in the cells with these names, checked here so that a refusal has a place."""
    areas = [_area(book, name) for name in names]
    for area in areas:
        for cell in filter(is_error, area.cells()):
            raise area.sheet.refusal(
                area.top,
                area.left,
                "holds {cell}, which is not a setting. {remedy}.",
                code="bad_setting",
                cell=described(cell),
                remedy=remedy(cell),
            )
    try:
        options = parse(*(area.cells() for area in areas))
        settings_from(options)
    except InputError as error:
        raise InputError(
            "Check {places}. {reason}",
            code="bad_setting",
            places=[area.sheet.place(area.top, area.left) for area in areas],
            reason=error.worded("formula"),  # a setting is a cell, and no flag would mend it
        ) from None
    return options


def _only(cells: list[Cell]) -> Cell:
    return cells[0] if cells else None


def _table(book: Book, words: set[str]) -> _Area:
    """With any line that was inserted at its edge, where its name does not reach."""
    beside = _formulas(book, "xlcal_beside")
    known = [area for name in ("xlcal_titles", "xlcal_weights") if (area := _find(book, name))]
    if "xlcal_grid" in book.names:
        below = _formulas(book, "xlcal_below")
        table = replace(_area(book, "xlcal_grid"), bottom=below.top - 1, right=beside.left - 1)
        known.append(replace(below, right=table.right))
    else:
        table = _area(book, "xlcal_list")
        table = replace(table, bottom=max([table.bottom, *table.sheet.rows]))
        if comments := _find(book, "xlcal_comments"):
            known.append(replace(comments, bottom=table.bottom))
    known = [table, replace(beside, bottom=table.bottom), *known]
    for row, cells in table.sheet.rows.items():
        for column, cell in cells.items():
            if not any(area.holds(row, column) for area in known) and _could_be_score(cell, words):
                raise table.sheet.refusal(
                    row,
                    column,
                    "holds {cell}, outside the table of scores ({table}). If it is a score, insert "
                    "a row or a column in the table for it. If not, move it to another sheet.",
                    code="outside_table",
                    cell=described(cell),
                    table=table.reference,
                )
    return table


def _formulas(book: Book, name: str) -> _Area:
    """With no label there, a line of scores has been typed or pasted over the formulas."""
    area = _area(book, name)
    if not str(area.first).startswith(COUNTS):
        raise area.sheet.refusal(
            area.top,
            area.left,
            "should say {label!r}: the template's formulas start there, and scores typed over them "
            "would be lost. {advice}",
            code="broken_template",
            label=COUNTS,
            advice=_START_AGAIN,
        )
    return area


def _could_be_score(cell: Cell, words: set[str]) -> bool:
    found = rating(cell)
    return found is not None and (
        found.word in words or found.number is not None and not found.word
    )


def _grid(
    grid: _Area, reviewers_in_rows: bool, words: set[str], titles: _Area | None
) -> LocatedTable:
    """Every line is a reviewer or a submission, whatever its name, unless it is still unused."""
    top, left, bottom, right = grid.edges
    cells = [
        (row, column, cell)
        for row, own in grid.sheet.rows_in((top + 1, left + 1, bottom, right)).items()
        for column, cell in own.items()
        if not is_mark(cell) or folded(label(cell)) in words  # as the dash of -, 0, + is
    ]
    # A format 1 template may have gained a line of titles or tracks, which its formulas pass on.
    worded = {n for n in range(left + 1, right + 1) if matches(f"{TITLE}|{TRACK}", grid.at(top, n))}
    worded -= {column for _, column, cell in cells if _could_be_score(cell, words)}
    worded_rows = {
        n
        for n in grid.sheet.row_numbers(top + 1, bottom)
        if matches(f"{TITLE}|{TRACK}", grid.at(n, left))
    }
    worded_rows -= {row for row, _, cell in cells if _could_be_score(cell, words)}
    cells = [cell for cell in cells if cell[0] not in worded_rows and cell[1] not in worded]
    side = {row: grid.at(row, left) for row in range(top + 1, bottom + 1) if row not in worded_rows}
    headings = {n: grid.at(top, n) for n in range(left + 1, right + 1) if n not in worded}
    rows = _used(side, {row for row, _, _ in cells}) or [(top + 1, top + 1)]
    columns = _used(headings, {column for _, column, _ in cells}) or [(left + 1, left + 1)]
    down, across = column_label(left, top + 1, bottom), row_label(top, left + 1, right)
    describing = [Describing("title", "Title", ((titles.edges,),))] if titles else []
    for line in sorted(worded_rows if reviewers_in_rows else worded):
        heading = label(grid.at(line, left) if reviewers_in_rows else grid.at(top, line))
        at = (
            row_label(line, left + 1, right)
            if reviewers_in_rows
            else column_label(line, top + 1, bottom)
        )
        describing.append(Describing("title" if matches(TITLE, heading) else "track", heading, at))
    layout = Layout(
        tuple((first, start, last, end) for first, last in rows for start, end in columns),
        *((down, across) if reviewers_in_rows else (across, down)),
        describing=tuple(describing),
    )
    area = grid.sheet.area(top, left, rows[-1][1], columns[-1][1])
    return LocatedTable(
        grid.sheet, layout, grid_context(area, reviewers_in_rows), has_every_label=True
    )


def _used(names: dict[int, Cell], scored: Iterable[int]) -> list[tuple[int, int]]:
    """Give the runs of lines that have a score, or a name of their own."""
    named = (n for n, cell in names.items() if label(cell) and not is_placeholder(label(cell)))
    return runs({*scored, *named})


def _list(book: Book, table: _Area) -> LocatedTable:
    reviewer, submission = _area(book, "xlcal_reviewer").left, _area(book, "xlcal_submission").left
    found = _find(book, "xlcal_confidence")  # optional, so it may have been deleted
    confidence = found.left if found else None
    if "xlcal_weights" not in book.names:
        score = _area(book, "xlcal_scores").left
        return _listed(table, (reviewer, submission), (score, score), confidence, (), {})
    columns, weights = (
        (reviewer + 1, (confidence or table.right + 1) - 1),
        _area(book, "xlcal_weights"),
    )
    _check_criteria(table, weights, range(columns[0], columns[1] + 1))
    beside = {"weight": row_label(weights.top, *columns)}
    return _listed(
        table, (reviewer, submission), columns, confidence, row_label(table.top, *columns), beside
    )


def _listed(
    table: _Area,
    names: tuple[int, int],
    scores: tuple[int, int],
    confidence: int | None,
    criteria: Label,
    beside: dict[str, Label],
) -> LocatedTable:
    """`names` are the reviewer's and the submission's columns, and `scores` the first and last."""
    top, bottom = table.top + 1, max(table.sheet.rows_in(table.edges))
    headings = {n: label(table.at(table.top, n)) for n in range(table.left, table.right + 1)}
    describing = (
        Describing(folded(heading), heading, column_label(n, top))
        for n, heading in headings.items()
        if folded(heading) in ("title", "track") and not scores[0] <= n <= scores[1]
    )
    layout = Layout(
        ((top, scores[0], max(top, bottom), scores[1]),),
        column_label(names[0], top),
        column_label(names[1], top),
        criteria,
        beside=beside | ({"confidence": column_label(confidence, top)} if confidence else {}),
        describing=tuple(describing),
    )
    roles = {
        "reviewer": names[0],
        "submission": names[1],
        "score": 0 if criteria else scores[0],
        "confidence": confidence,
    }
    context = Context(
        (table.sheet.area(table.top, table.left, bottom, table.right),),
        headings={role: headings[n] for role, n in roles.items() if n and headings.get(n)},
    )
    return LocatedTable(table.sheet, layout, context, has_every_label=True)


def _check_criteria(table: _Area, weights: _Area, columns: range) -> None:
    criteria: dict[int, tuple[str, float]] = {}
    for column in columns:
        name, weight = label(table.at(table.top, column)), number(weights.at(weights.top, column))
        if not name or folded(name) in (folded(other) for other, _ in criteria.values()):
            complaint = "should hold a criterion's name, which differs from the others. Type one."
            raise table.sheet.refusal(table.top, column, complaint, code="bad_criteria")
        if weight is None or weight < 0:
            complaint = "should hold the weight of {name!r}. Type a number, 0 or more."
            raise table.sheet.refusal(
                weights.top, column, complaint, code="bad_criteria", name=name
            )
        criteria[column] = name, weight
    if not any(weight for _, weight in criteria.values()):
        complaint = "starts the criteria's weights, and none is above 0. Raise at least one."
        raise table.sheet.refusal(weights.top, columns.start, complaint, code="bad_criteria")
