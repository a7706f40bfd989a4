"""A message is a template with fields, and each front end words it in its own terms."""

import ast
import pickle
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.source import modules
from xlcal.messages import Fix, Message, Option, Step, as_typed, counted, worded_for
from xlcal.notices import InputError, warning
from xlcal.settings import Options


@pytest.mark.parametrize(
    ("fix", "command", "python", "formula"),
    [
        (
            Fix("reviewers_in", "columns"),
            "add --reviewers-in columns",
            "pass reviewers_in='columns'",
            "set reviewers_in_columns to TRUE",
        ),
        (
            Fix("scale", "-3:3"),
            "add --scale=-3:3",
            "pass scale='-3:3'",
            "set worst and best to -3 and 3",
        ),
        (
            Fix("ignore", "Day 2"),
            'add --ignore "Day 2"',
            "pass ignore='Day 2'",
            "leave 'Day 2' out of the range",
        ),
        (
            Fix("score_column", choices=("A", "B")),
            "give --score-column one of 'A' or 'B'",
            "give score_column one of 'A' or 'B'",
            "head that column Overall score (one of 'A' or 'B')",
        ),
    ],
)
def test_each_front_end_words_a_fix(fix, command, python, formula):
    error = InputError("If so, {fix}.", code="example", fix=fix)
    assert error.worded("command") == f"If so, {command}."
    assert str(error) == f"If so, {python}."
    assert error.worded("formula") == f"If so, {formula}."


@pytest.mark.parametrize("option", Options.__annotations__)
@pytest.mark.parametrize("front_end", ["python", "formula", "ribbon"])
def test_only_the_command_names_a_flag(option, front_end):
    value = "rows" if option == "reviewers_in" else "x"
    for field in (Option(option), Fix(option), Fix(option, value), Fix(option, choices=(value,))):
        assert "--" in field.worded("command")
        assert "--" not in field.worded(front_end)


@given(st.text(st.characters(exclude_categories=["C"]), min_size=1))
def test_a_value_comes_through_a_shell_as_it_was(value):
    assert shlex.split(as_typed("sheet", value)) in (["--sheet", value], [f"--sheet={value}"])


def test_the_ribbon_names_buttons_and_cells_wherever_text_is_made():
    step = Step("run xlcal update", "press Update")
    fixes = [Fix("scale", "5:1"), Fix("reviewers_in", "columns")]
    message = Message("{fixes:;}; {step}", fixes=fixes, step=step)
    with worded_for("ribbon"):
        assert warning("{all}", code="example", all=message).message == (
            "set Scale in the result's Settings to 5:1; select the reviewers' names and press "
            "Reviewers; press Update"
        )
    assert str(message) == "add --scale 5:1; add --reviewers-in columns; run xlcal update"


def test_fields_are_counted_quoted_and_listed():
    message = Message(
        "{who:^}: {count:entry} by {names!r:2}, at {score}",
        who="{x}",
        count=1200,
        score=4.0,
        names=["Ann", "Bob", "Cy"],
    )
    assert str(message) == "{x}: 1,200 entries by 'Ann', 'Bob' and 1 more, at 4"
    assert [counted(n, "pitch") for n in (1, 2)] == ["1 pitch", "2 pitches"]


def test_a_change_of_texts_reaches_every_field_and_none_of_our_words():
    inner = Message("{fix}", fix=Fix("ignore", "Ann"))
    message = Message(
        "Ann is ours. {place} {names} {inner}", place="Ann!B2", names=["Ann", "Bob"], inner=inner
    )
    changed = message.with_texts(lambda text: text.replace("Ann", "X"))
    assert str(changed) == "Ann is ours. X!B2 X and Bob add --ignore X"


def test_an_error_survives_being_sent_between_processes():
    error = pickle.loads(
        pickle.dumps(InputError("{name}: {fix}", code="c", name="{", fix=Fix("sheet")))
    )
    assert (error.code, error.worded("command")) == ("c", "{: give --sheet")


def templates():
    """Each place in the source that makes a message."""
    for name, tree in modules():
        for node in ast.walk(tree) if name != "xlcal.notices" else ():
            called = getattr(getattr(node, "func", None), "id", None)
            if called in ("InputError", "Message", "Notice", "note", "warning"):
                yield f"{name}:{node.lineno}", called, node


def test_every_error_and_notice_has_a_code():
    without = [
        place
        for place, called, call in templates()
        if called != "Message" and "code" not in [keyword.arg for keyword in call.keywords]
    ]
    assert without == []


def test_no_template_is_built_from_text_or_names_a_flag():
    def is_faulty(part):
        is_text = isinstance(part, ast.Constant) and isinstance(part.value, str)
        return (
            isinstance(part, ast.JoinedStr) or is_text and re.search(r"--(?!help)[a-z]", part.value)
        )

    faulty = [
        place
        for place, _, call in templates()
        if not place.startswith("xlcal.cli") and any(map(is_faulty, ast.walk(call.args[0])))
    ]
    assert faulty == []
