"""A sentence kept as a template and its fields, so that each front end can word it.

    Message("{count:review} by {names!r} look odd. If so, {fix}.",
            count=2, names=["Ann", "Bob"], fix=Fix("reviewers_in", "columns"))

    command  2 reviews by 'Ann' and 'Bob' look odd. If so, add --reviewers-in columns.
    Python   ... If so, pass reviewers_in='columns'.
    formula  ... If so, set reviewers_in_columns to TRUE.
    ribbon   ... If so, select the reviewers' names and press Reviewers.

A template holds only our own words. Whatever came from the chair's file is a field, so that a
formula can shorten it. In a template, `{n:noun}` counts, `{text!r}` quotes, a sequence is
listed (`{names:20}` shows up to 20; `{parts:;}` shows all with semicolons, `{parts:+}` with spaces,
and `{parts:|}` on a line each), and `{fix:^}` starts with a capital.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from string import Formatter
from typing import Any, Literal

FrontEnd = Literal["command", "python", "formula", "ribbon"]
_FRONT_END = ContextVar[FrontEnd]("front_end", default="command")

# What a formula calls an option. A formula can take no other option.
ARGUMENTS = {
    **{name: name for name in ("accept", "method", "beta", "theta", "sigma", "rounds", "stretch")},
    "scale": "worst and best",
    "reviewers_in": "reviewers_in_columns",
    "qp_mode": "mode",
}
# So there, the chair edits the sheet instead. {} is the option's value.
_EDITS = {
    "reviewer_column": "head that column Reviewer",
    "submission_column": "head that column Submission",
    "score_column": "head that column Overall score",
    "confidence_column": "head that column Confidence, or leave it out of the range",
    "criterion_column": "head that column Criterion",
    "title_column": "head that column Title",
    "track_column": "head that column Track",
    "criteria": "give each criterion's heading a weight, as in Impact (40%)",
    "range": "give the formula only the table's cells",
    "ignore": "leave {} out of the range",
    "not_reviewed": "clear those cells",
    "keep": "leave it as it is",
    "read_as": "correct those cells",
    "out_of": "convert those scores",
    "repeats": "keep only the {} score for each",
    "drop_reviewers": "leave {} out of the range",
    "drop_submissions": "leave {} out of the range",
}
# What the ribbon calls an option: a row of a result's Settings sheet, or a button that marks cells.
SETTINGS_ROWS = {
    **{name: name.capitalize() for name in ("accept", "budget", "prizes", "scale", "method")},
    "minimum": "Minimum",
    "comments_column": "Comments column",
    "discuss": "Agenda length",
}
IN_SETTINGS = " in the result's Settings"
MARK_BUTTONS = {
    f"{name}_at": name.capitalize() for name in ("scores", "reviewers", "submissions", "criteria")
}
# For any other, the chair marks cells or edits the sheet.
_RIBBON_STEPS = _EDITS | {
    option: f"select {cells} and press {button}"
    for cells, button, options in (
        ("the scores", "Scores", ("scores_at", "score_column", "range", "sheet")),
        ("the reviewers' names", "Reviewers", ("reviewers_at", "reviewer_column", "reviewers_in")),
        ("the submissions' names", "Submissions", ("submissions_at", "submission_column")),
        ("the criteria's names", "Criteria", ("criteria_at", "criterion_column")),
    )
    for option in options
}
_RIBBON_STEPS |= {
    "confidence_column": "head that column Confidence, or give it another heading",
    "cost_column": "head that column Cost",
    "ignore": "take {} out of what is ranked",
    "where": "keep only the rows that should count",
    "drop_reviewers": "delete the reviews by {}",
    "drop_submissions": "type withdrawn as the final decision of {}, or delete its reviews",
    "conflicts": "list them on a sheet called Conflicts",
    "encoding": "open the file in Excel and press Rank there",
    "piles": "press Rank on the scores again, and say so when it asks",
    "per_submission": "deal again with {} for the reviews of each",
    "add": "press Add reviews",
    **dict.fromkeys(("anonymous", "copy_for", "letters"), "press Share"),
}
_JOINS = {";": "; ", "+": " ", "|": "\n  "}
_FLAGS = {"drop_reviewers": "--drop-reviewer", "drop_submissions": "--drop-submission"}


@contextmanager
def worded_for(front_end: FrontEnd) -> Iterator[None]:
    """Word messages for it wherever this thread makes text of them, as in a result's sheets."""
    token = _FRONT_END.set(front_end)
    try:
        yield
    finally:
        _FRONT_END.reset(token)


def flag(option: str) -> str:
    return _FLAGS.get(option) or "--" + option.replace("_", "-")


def as_typed(option: str, value: str) -> str:
    """An option and its value, as they are typed in any shell."""
    return flag(option) + ("=" if value.startswith("-") else " ") + shell_word(value)


def shell_word(text: str) -> str:
    """Double quotes, which Windows knows too, unless a shell would expand something in them."""
    if re.fullmatch(r"[\w.,:=/%+@-]+", text):
        return text
    if not re.search(r'["$`!]|\\[\\"]|\\$', text):
        return f'"{text}"'
    return "'" + text.replace("'", "'\\''") + "'"


@dataclass(frozen=True)
class Option:
    """An option's name, given as its Python keyword."""

    name: str

    def worded(self, front_end: FrontEnd) -> str:
        if front_end == "formula":
            return ARGUMENTS.get(self.name, self.name.replace("_", " "))
        if front_end == "ribbon" and self.name in SETTINGS_ROWS:
            return SETTINGS_ROWS[self.name] + IN_SETTINGS
        if front_end == "ribbon":
            return MARK_BUTTONS.get(self.name, self.name.replace("_", " "))
        return flag(self.name) if front_end == "command" else self.name


@dataclass(frozen=True)
class Fix:
    """A whole clause that tells the chair to give an option: this value, or one of `choices`."""

    option: str
    value: str | None = None
    choices: tuple[str, ...] = ()

    def worded(self, front_end: FrontEnd) -> str:
        name = Option(self.option).worded(front_end)
        choices = listed([f"'{choice}'" for choice in self.choices], 20, "or")
        if front_end == "formula" and self.option not in ARGUMENTS:
            edit = _EDITS.get(self.option, "save the workbook and rank it with the xlcal command")
            return edit.format(f"'{self.value}'" if self.value else "it") + (
                f" (one of {choices})" if choices else ""
            )
        if front_end == "ribbon":
            return self._on_ribbon(name) + (f" (one of {choices})" if choices else "")
        if front_end == "formula":
            return f"set {self._as_argument(name)}"
        if self.value is None:
            return f"give {name} one of {choices}" if choices else f"give {name}"
        if front_end == "python":
            return f"pass {name}={self.value!r}"
        return f"add {as_typed(self.option, self.value)}"

    def _on_ribbon(self, name: str) -> str:
        if self.option in SETTINGS_ROWS:
            return f"set {name}" + (f" to {self.value}" if self.value else "")
        step = _RIBBON_STEPS.get(self.option, "press Rank on the scores, and answer its questions")
        return step.format(f"'{self.value}'" if self.value else "it")

    def _as_argument(self, name: str) -> str:
        if self.option == "reviewers_in":
            in_columns = {"columns": "TRUE", "rows": "FALSE", None: "TRUE or FALSE"}[self.value]
            return f"{name} to {in_columns}"
        if self.value is None:
            return name
        if self.option == "scale" and ":" in self.value:
            return f"{name} to {self.value.replace(':', ' and ')}"
        return f'{"worst" if self.option == "scale" else name} to "{self.value}"'


@dataclass(frozen=True)
class Step:
    """Words of ours that name a command, and those that name a button instead."""

    command: "str | Message"
    ribbon: "str | Message"

    def worded(self, front_end: FrontEnd) -> str:
        return _worded(self.ribbon if front_end == "ribbon" else self.command, "", False, front_end)

    def __str__(self) -> str:
        return self.worded(_FRONT_END.get())


@dataclass(frozen=True, init=False)
class Message:
    template: str
    fields: dict[str, Any]

    def __init__(self, template: str, /, **fields: object) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "fields", fields)

    def __hash__(self) -> int:
        return hash(self.template)

    def __str__(self) -> str:
        return self.worded()

    def worded(self, front_end: FrontEnd | None = None) -> str:
        front_end = front_end or _FRONT_END.get()
        if not self.fields:
            return self.template
        return "".join(
            text + (_worded(self.fields[name], spec or "", quote == "r", front_end) if name else "")
            for text, name, spec, quote in Formatter().parse(self.template)
        )

    def fixes(self) -> list[Fix]:
        """Those of nested messages too, in the order of the fields."""
        found: list[Fix] = []
        for field in self.fields.values():
            for part in field if isinstance(field, list | tuple) else [field]:
                if isinstance(part, Message):
                    found += part.fixes()
                elif isinstance(part, Fix):
                    found.append(part)
        return found

    def with_texts(self, change: Callable[[str], str]) -> "Message":
        """With `change` applied to all text in its fields."""
        fields = {name: _changed(field, change) for name, field in self.fields.items()}
        return Message(self.template, **fields)


def _worded(field: object, spec: str, quoted: bool, front_end: FrontEnd) -> str:
    if spec == "^":
        text = _worded(field, "", quoted, front_end)
        return text[:1].upper() + text[1:]
    if isinstance(field, Message | Fix | Option | Step):
        return field.worded(front_end)
    if isinstance(field, list | tuple) and spec in _JOINS:
        return _JOINS[spec].join(_worded(item, "", quoted, front_end) for item in field)
    if isinstance(field, list | tuple):
        most = int(spec or 5)
        shown = [_worded(item, "", quoted, front_end) for item in field[:most]]
        return listed(shown + [""] * (len(field) - most), most)
    if isinstance(field, int) and not isinstance(field, bool):
        return (
            counted(field, spec)
            if spec[1:].isalpha() or " " in spec
            else format(field, spec or ",")
        )
    if isinstance(field, float):
        return format(field, spec or "g")
    return f"'{field}'" if quoted else str(field)


def _changed(field: object, change: Callable[[str], str]) -> object:
    if isinstance(field, str):
        return change(field)
    if isinstance(field, Message):
        return field.with_texts(change)
    if isinstance(field, Fix):
        value = field.value and change(field.value)
        return replace(field, value=value, choices=tuple(map(change, field.choices)))
    if isinstance(field, list | tuple):
        return [_changed(item, change) for item in field]
    return field


def counted(count: int, noun: str) -> str:
    """`1 review`, `1,200 reviews`."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "ch")) else "s")


def listed(names: Sequence[str], most: int = 5, last: str = "and") -> str:
    """`A, B and C`, cut short so that a message stays readable on a large panel."""
    if len(names) > most:
        return f"{', '.join(names[:most])} {last} {len(names) - most:,} more"
    if len(names) > 1:
        return f"{', '.join(names[:-1])} {last} {names[-1]}"
    return "".join(names)
