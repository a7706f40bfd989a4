"""Writes the pages of options and of codes from the source: python docs/generate.py"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import click

from xlcal.cli import main

DOCS = Path(__file__).parent
SOURCES = sorted(path for name in ("xlcal", "udfs") for path in (DOCS.parent / name).rglob("*.py"))

# These are defaults, or their messages are put together from parts.
_PUT_TOGETHER = {
    "bad_cell": "*place* cannot be used",
    "bad_choice": "*option* is none of its choices",
    "bad_input": "Any other refusal",
    "bad_switch": "*argument* is neither TRUE nor FALSE",
    "conflicted_review": "Not counted, as given despite a conflict: *places*",
    "inner_refusal": "A formula's range holds another formula's refusal",
    "odd_line": "*line* is unlike the others, and may hold no scores",
    "outside_scale": "*place* holds *cell*, which is outside the scale",
    "self_rating": "Not counted, as a self-rating: *places*",
    "struck_through": "Not counted, as struck through: *places*",
    "unnamed_score": "*place* names no reviewer or submission for a score",
}


def options_page() -> str:
    lines = [
        "# Options",
        "",
        "Written from the source, as `xlcal COMMAND --help` is. `xlcal update` takes the options",
        "of `process`. In Python, write `_` for `-`. [The reference](reference.md) has the rest.",
    ]
    for name, command in _commands(main, "xlcal"):
        options = [each for each in command.params if isinstance(each, click.Option)]
        if options and name != "xlcal update":
            lines += ["", f"## `{name}`", "", "| Option | Does |", "|---|---|"]
            for usage, text in filter(
                None, (o.get_help_record(click.Context(command)) for o in options)
            ):
                lines.append(f"| `{_in_table(usage)}` | {_in_table(text)} |")
    return "\n".join(lines) + "\n"


def _commands(group: click.Group, path: str) -> Iterator[tuple[str, click.Command]]:
    for name, command in group.commands.items():
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from _commands(command, f"{path} {name}")


def codes() -> dict[str, str]:
    """Give each text that is passed for a parameter `code`, with the start of a message."""
    trees = [ast.parse(path.read_text("utf-8")) for path in SOURCES]
    functions = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)]
    names = {
        f.name: [a.arg for a in f.args.args if a.arg != "self"]
        for f in functions
        if "code" in (a.arg for a in f.args.args)
    }
    found: dict[str, str] = {}
    for tree in trees:
        constants = {
            ast.unparse(n.targets[0]): n.value for n in tree.body if isinstance(n, ast.Assign)
        }
        calls = sorted(
            (n for n in ast.walk(tree) if isinstance(n, ast.Call)), key=lambda n: n.lineno
        )
        for call in calls:
            parameters = names.get(ast.unparse(call.func).rpartition(".")[2], ())
            given = dict(zip(parameters, call.args, strict=False)) | {
                k.arg: k.value for k in call.keywords
            }
            if "code" in given:
                for code in _texts(constants.get(ast.unparse(given["code"]), given["code"])):
                    found[code] = max(
                        found.get(code, ""), _first_sentence(call, calls), key=_own_words
                    )
    return dict(sorted((found | _PUT_TOGETHER).items()))


def _texts(node: ast.AST) -> list[str]:
    values = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return [value for value in values if isinstance(value, str)]


def _first_sentence(call: ast.Call, calls: list[ast.Call]) -> str:
    """A call with no words of its own passes on the last message before it."""
    for each in [call, *(other for other in reversed(calls) if other.lineno <= call.lineno)]:
        for text in (text for argument in each.args for text in _texts(argument) if " " in text):
            sentence = re.split(r"(?<=\.) |\n", text)[0].rstrip(".,:")
            shown = re.sub(r"\{(\w+)[^}]*\}", r"*\1*", sentence).replace("**", "* *")
            return f"*place* {shown}" if shown[0].islower() else shown
    return ""


def _own_words(text: str) -> int:
    return len(re.findall(r"\w+", re.sub(r"\*\w+\*", "", text)))


def codes_page() -> str:
    lines = [
        "# Codes",
        "",
        "Written from the source. Each `InputError` and each notice has one of these as its",
        "`code`. Test the code, since a message may be reworded. One code may be a question from",
        "the command, and a warning where nobody can be asked.",
        "",
        "| Code | How one of its messages starts |",
        "|---|---|",
        *(f"| `{code}` | {_in_table(text)} |" for code, text in codes().items()),
    ]
    return "\n".join(lines) + "\n"


def _in_table(text: str) -> str:
    return text.replace("|", "\\|")


PAGES = {DOCS / "options.md": options_page, DOCS / "codes.md": codes_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        path.write_text(page(), "utf-8")
