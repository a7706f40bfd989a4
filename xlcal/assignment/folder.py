"""A round as files: the chair's lists and a score sheet for each reviewer, all of them or none."""

import csv
import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from xlcal.assignment.event import Round
from xlcal.assignment.name_list import ListedSubmission
from xlcal.assignment.own_work import without_accents
from xlcal.assignment.sheet import sheet_bytes
from xlcal.messages import Message, Option
from xlcal.notices import InputError
from xlcal.reading.stored.score_sheets.chairs_files import (
    ASSIGNMENTS,
    CONTACTS,
    COSTS,
    DROPOUTS,
    HEADINGS,
    HOTCRP_HEADINGS,
    NEW_CONFLICTS,
)
from xlcal.reading.stored.score_sheets.handout import Handout, Pair, digest, score_sheet
from xlcal.report.tables import inert
from xlcal.sheets.files import load

_LONGEST_NAME = 60  # in bytes, since Excel opens no path of more than 218 characters
_WINDOWS_DEVICES = r"(con|prn|aux|nul|com\d|lpt\d)"


def write_round(dealt: Round, folder: Path, hotcrp: Path | None = None) -> None:
    sheets = list(handouts(dealt))
    # Sheets come back into one folder, where a later round's must not replace the first's.
    ending = f" - extra {sheets[0].deal[:4]}.xlsx" if dealt.earlier else ".xlsx"
    names = [stem + ending for stem in file_stems(dealt.piles)]
    lists = {name: _csv([HEADINGS[name], *rows]) for name, rows in chairs_lists(dealt).items()}
    upload = {hotcrp: _hotcrp_upload(dealt, hotcrp, folder, [*lists, *names])} if hotcrp else {}
    try:
        _check_unused(folder, [*lists, *names])
        contents = lists | dict(zip(names, map(sheet_bytes, sheets), strict=True))
        _write_all(folder, {folder / name: content for name, content in contents.items()} | upload)
    except OSError as error:
        raise InputError(
            "Cannot write {path}: {cause}. Nothing was written. Choose another folder.",
            code="cannot_write",
            path=str(error.filename or folder),
            cause=error.strerror or str(error),
        ) from error


def chairs_lists(dealt: Round) -> dict[str, Sequence[Sequence[str]]]:
    """Give the rows of each file that is for the chair alone."""
    event = dealt.event
    listed = [each for each in event.submissions if not dealt.earlier or each.name in event.late]
    has_costs = any(each.cost for each in listed)
    lists: dict[str, Sequence[Sequence[str]]] = {
        ASSIGNMENTS: dealt.pairs,
        COSTS: [(each.name, each.cost) for each in listed if has_costs],
        CONTACTS: [(each.name, each.email) for each in listed if each.email],
        DROPOUTS: [(name,) for name in event.dropouts],
        # A sheet holds its own reviewer's conflicts, but not everyone gets one in a later round.
        NEW_CONFLICTS: sorted(pair for pair in dealt.new_conflicts if pair[0] not in dealt.piles),
    }
    return {name: rows for name, rows in lists.items() if rows}


def _hotcrp_upload(dealt: Round, path: Path, folder: Path, names: list[str]) -> bytes:
    """Give the deal as HotCRP's bulk assignment, which knows only numbers and emails."""
    emails = {who: dealt.event.people[who].key for who in dealt.piles}
    is_taken = path.resolve() in {(folder / name).resolve() for name in ["", *names]}
    if path.exists() or is_taken:
        fault = Message("{path} is taken. Choose a new name", path=str(path))
    elif ids := sorted({paper for _, paper in dealt.pairs if not paper.isdecimal()}):
        fault = Message("HotCRP knows papers by number, and not as {ids!r}. List those", ids=ids)
    elif lacking := [who for who, email in emails.items() if "@" not in email]:
        fault = Message(
            "HotCRP knows reviewers by email. Give {names} one of their own, under Email",
            names=lacking,
        )
    else:
        rows = [(paper, "primaryreview", emails[who]) for who, paper in dealt.pairs]
        return _csv([HOTCRP_HEADINGS, *rows])
    raise InputError(
        "{fault}, or leave out {option}. Nothing was written.",
        code="not_for_hotcrp",
        fault=fault,
        option=Option("hotcrp"),
    )


def handouts(dealt: Round) -> Iterator[Handout]:
    event = dealt.event
    facts = {submission.name: _facts(submission) for submission in event.submissions}
    whole = repr([dealt.seed, dealt.piles, facts, str(event.scale), event.weights])
    deal = hashlib.sha256(whole.encode()).hexdigest()[:12]
    conflicts, earlier = _digests(event.all_conflicts), _digests(dealt.earlier)
    for reviewer in event.reviewers:
        if reviewer.name in dealt.piles:
            yield Handout(
                deal=deal,
                scale=str(event.scale),
                weights=dict(event.weights),
                noun=event.noun,
                reviewer=reviewer.name,
                email=event.people[reviewer.name].key,
                most_reviews=reviewer.most_reviews,
                submissions={name: facts[name] for name in dealt.piles[reviewer.name]},
                conflicts=conflicts[reviewer.name],
                earlier=earlier[reviewer.name],
                has_comments=True,
            )


def _digests(pairs: Iterable[Pair]) -> defaultdict[str, list[str]]:
    by_reviewer = defaultdict(list)
    for reviewer, submission in sorted(pairs):
        by_reviewer[reviewer].append(digest(submission))
    return by_reviewer


def _facts(submission: ListedSubmission) -> dict[str, str]:
    facts = {"title": submission.title, "track": submission.track, **dict(submission.location)}
    return {key: text for key, text in facts.items() if text}


def file_stems(names: Iterable[str]) -> list[str]:
    """Make file names that are safe everywhere, and differ in more than case and accents."""
    stems: dict[str, str] = {}
    for name in names:
        plain = re.sub(r'[\\/:*?"<>|.~$\[\]]', " ", "".join(filter(str.isprintable, name)))
        short = " ".join(plain.split()).encode()[:_LONGEST_NAME].decode(errors="ignore")
        stem = base = short.strip(" -") or "Reviewer"
        number = 1
        while _key(stem) in stems or re.fullmatch(_WINDOWS_DEVICES, _key(stem)):
            number += 1
            stem = f"{base} ({number})"
        stems[_key(stem)] = stem
    return list(stems.values())


def _key(file_name: str) -> str:
    return without_accents(file_name).casefold()


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(inert, row) for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _check_unused(folder: Path, names: list[str]) -> None:
    wanted = set(map(_key, names))
    present = sorted(folder.iterdir()) if folder.exists() else []
    in_the_way = [path for path in present if _key(path.name) in wanted]
    if found := next(iter(in_the_way or filter(_is_score_sheet, present)), None):
        raise InputError(
            "{folder} already holds {name}, and xlcal never replaces a score sheet or mixes two "
            "deals. Nothing was written. Choose a new folder with -o.",
            code="folder_in_use",
            folder=str(folder),
            name=found.name,
        )


def _is_score_sheet(path: Path) -> bool:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        return False
    try:
        return any(map(score_sheet, load(path)[0].sheets))
    except InputError as error:
        return error.code in ("newer_format", "score_sheet_changed")


def _write_all(folder: Path, contents: dict[Path, bytes]) -> None:
    is_new, written = not folder.exists(), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with path.open("xb") as file:
                written.append(path)
                file.write(content)
    except BaseException:  # Ctrl-C as well
        for path in written:
            path.unlink()
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
