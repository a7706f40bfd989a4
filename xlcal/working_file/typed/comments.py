"""Comments that a chair has reworded on the sheet Reviews, as before they go to the authors."""

from xlcal.panel import Comment
from xlcal.report.workbook.entries import SUBMISSION, EditedComment
from xlcal.report.workbook.table_sheets import COMMENTS, REVIEWS
from xlcal.sheets.cells import LONGEST_TEXT
from xlcal.sheets.headed_table import table_under, unescaped
from xlcal.sheets.values import label
from xlcal.working_file.stored_result import StoredResult
from xlcal.working_file.typed.entries import KnownIds


def edited_comments(stored: StoredResult) -> list[EditedComment]:
    record, facts = stored.record, stored.record.ledger.facts
    sheet = None if stored.is_untouched or not stored.is_current else stored.sheet(REVIEWS)
    table = sheet and table_under(sheet, SUBMISSION)
    if not (table and any(map(table.column, COMMENTS.values()))):
        return record.comments
    edits, written = {each.pair: each for each in record.comments}, dict(facts.comments)
    ids = KnownIds(facts.submissions, facts.titles)
    for _, row in table.body():
        who = label(unescaped(table.cell(row, "Reviewer")))
        pair = who, ids.meant_by(table.cell(row, SUBMISSION))
        shown, texts = written.get(pair, Comment()), []
        for heading, text in zip(COMMENTS.values(), shown, strict=True):
            cell = unescaped(table.cell(row, heading))
            is_as_written = not table.column(heading) or label(cell) == label(text[:LONGEST_TEXT])
            texts.append(text if is_as_written else cell if isinstance(cell, str) else label(cell))
        if (typed := Comment(*texts)) != shown:
            edits[pair] = EditedComment(
                pair, typed, edits[pair].original if pair in edits else shown
            )
    return [each for each in edits.values() if each.typed != each.original]
