"""The dialogs of a ranking: each open question, then what was read and how many to accept."""

import textwrap
from collections.abc import Callable
from typing import Any

from xlcal.excel.ribbon.excel import LONGEST_PROMPT, Excel
from xlcal.messages import IN_SETTINGS, Fix
from xlcal.notices import InputError
from xlcal.report.receipt import receipt_lines
from xlcal.results import Result
from xlcal.scale import parse_scale
from xlcal.working_file.saving import Output

Options = dict[str, Any]
WorkOut = Callable[[Options], Output]

_NO_CUT, _SAME_CUT = "none", "same"
_SHORTEST_LINE, _LONGEST_LINE = 100, 260  # of what was read, which the result has in full
_ROOM = LONGEST_PROMPT - 200  # beside the question
_HOW_TO_MARK = (
    "If no answer is right, press Cancel. Then correct the cells, or select them and press "
    "Scores, Reviewers and Submissions."
)


def with_answers(excel: Excel, work_out: WorkOut, options: Options) -> Output:
    """Work it out, asking whatever is open. The answers are added to `options`."""
    while True:
        try:
            return work_out(options)
        except InputError as refusal:
            options |= _answer(excel, refusal)


def confirmed(excel: Excel, work_out: WorkOut, options: Options) -> Output:
    """The same, and then say what was read and ask how many to accept."""
    output = with_answers(excel, work_out, options)
    if _were_piles_random(excel, output.result):
        options["piles"] = "random"
        output = with_answers(excel, work_out, options)
    settings = output.result.settings
    present = ",".join(map(str, settings.accept)) or (_SAME_CUT if settings.has_cut else _NO_CUT)

    def with_cut(typed: str) -> Output:
        if typed.lower() == present.lower():
            return output
        return with_answers(excel, work_out, options | {"accept": typed})

    hints = {
        _NO_CUT: f" Leave {_NO_CUT} for the ranking alone.",
        _SAME_CUT: f" Leave {_SAME_CUT} to keep the budget or the prizes.",
    }
    question = "How many do you want to accept? Type a number (20) or a share (25%)."
    question += hints.get(present, "")
    return excel.ask(f"{_what_was_read(output.result)}\n\n{question}", with_cut, present)


def ask_scale(excel: Excel, question: str, default: str) -> str:
    def checked(typed: str) -> str:
        parse_scale(typed)
        return typed

    how = "Type the scale from worst to best: 1:5, or 9:1 if 1 is best, or words such as D,C,B,A."
    return excel.ask(f"{question}\n\n{how}", checked, default)


def _answer(excel: Excel, refusal: InputError) -> Options:
    if refusal.answers:
        is_about_cells = not refusal.answers[0].options.keys() & {"prefer", "add", "replace"}
        question = f"{refusal.parts}\n{_HOW_TO_MARK * is_about_cells}".strip()
        chosen = excel.choose(question, [answer.meaning for answer in refusal.answers])
        return refusal.answers[chosen].options
    if any(fix.option == "scale" for fix in refusal.parts.fixes()):
        # There may be no result yet, and so no Settings to type it into.
        return {"scale": ask_scale(excel, str(refusal.parts).replace(IN_SETTINGS, " below"), "")}
    raise refusal


def _were_piles_random(excel: Excel, result: Result) -> bool:
    """Asked only where it matters, since a result's Settings have no row for it."""
    fixes = (fix for notice in result.notices if notice.parts for fix in notice.parts.fixes())
    if Fix("piles", "random") not in fixes:
        return False
    question = (
        "Some groups of reviewers give higher scores than others. They may be more lenient, or "
        "have stronger submissions. How were the submissions dealt to them?"
    )
    return bool(
        excel.choose(question, ["By topic or choice, or I do not know.", "At random."], "1")
    )


def _what_was_read(result: Result) -> str:
    lines = [f"{line.label}: {line.text}" for line in receipt_lines(result)]
    lines += [f"WARNING: {n.message}" for n in result.reading.notices if n.level == "warning"]
    for width in range(_LONGEST_LINE, _SHORTEST_LINE, -20):  # so that one dialog holds it
        text = "\n".join(textwrap.shorten(line, width, placeholder=" ...") for line in lines)
        if len(text) <= _ROOM:
            break
    return f"{text}\nIf those are the wrong cells, cancel and mark the right ones."
