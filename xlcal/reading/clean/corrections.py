"""What the chair has said to read otherwise: a text, a revised score, or another scale."""

from dataclasses import replace
from itertools import compress

import numpy as np

from xlcal.messages import Message
from xlcal.notices import note
from xlcal.reading.clean.identities import Rosters, reviewers_named
from xlcal.reading.findings import Finding
from xlcal.reading.raw import RawReviews, ScoreCells, holds, mapped
from xlcal.reading.vocabulary.headings import is_revised_score
from xlcal.scale import folded
from xlcal.settings import Settings
from xlcal.sheets.cells import Cell
from xlcal.sheets.values import is_mark, label

_USUAL_TOPS = (1, 5, 7, 10, 20, 50, 100)


def with_texts_replaced(raw: RawReviews, settings: Settings) -> tuple[RawReviews, list[Finding]]:
    """Follow `read_as`. A text that stands among the scores is replaced there, and in no name."""
    if not settings.read_as:
        return raw, []
    pairs = [text.rpartition("=")[::2] for text in settings.read_as]
    typed = {folded(label(cell)) for cell in raw.cells.distinct_scores}
    scores = {folded(old): label(new) for old, new in pairs if folded(old) in typed}
    names = {folded(old): label(new) for old, new in pairs if folded(old) not in typed}

    def score(cell: Cell) -> Cell:
        return scores.get(folded(label(cell)), cell)

    def name(text: str) -> str:
        return names.get(folded(text), text)

    cells = raw.cells
    known = typed | set(map(folded, {*cells.reviewer_name, *cells.submission_name}))
    used = [Message("{old!r} as {new!r}", old=a, new=b) for a, b in pairs if folded(a) in known]
    corrected = replace(
        raw,
        cells=replace(
            cells,
            score=mapped(score, cells.score),
            reviewer_name=mapped(name, cells.reviewer_name),
            submission_name=mapped(name, cells.submission_name),
        ),
        people=[person._replace(name=name(person.name)) for person in raw.people],
        submissions=list(map(name, raw.submissions)),
    )
    said = note("Read, as you said: {used:20}.", code="read_as", used=used)
    return corrected, [said] if used else []


def with_revised_scores(raw: RawReviews, settings: Settings) -> tuple[RawReviews, list[Finding]]:
    """Follow `keep` for a column such as `Score after rebuttal`: where given, it is the score."""
    cells, findings = raw.cells, list[Finding]()
    criteria = dict.fromkeys(cells.criterion.tolist() if settings.keep else ())
    revised = [name for name in criteria if settings.keeps(name) and is_revised_score(name)]
    for name in revised if "" in criteria else ():
        is_later = cells.criterion == name
        is_given = is_later & cells.is_filled & ~holds(is_mark, cells.score)
        labels = cells.sheet, cells.row, cells.reviewer_name, cells.submission_name
        reviews = list(zip(*labels, strict=True))
        replaced = set(compress(reviews, is_given))
        is_earlier = (cells.criterion == "") & np.array([each in replaced for each in reviews])
        cells = replace(cells, criterion=np.where(is_given, "", cells.criterion))
        cells = cells.only(~is_earlier & (is_given | ~is_later))
        findings.append(
            note(
                "{name!r} is the score in the {count:review} where it is given.",
                code="revised_score",
                name=name,
                count=len(replaced),
            )
        )
    return replace(raw, cells=cells), findings


def with_scores_converted(
    cells: ScoreCells, rosters: Rosters, settings: Settings
) -> tuple[ScoreCells, list[Finding]]:
    """Follow `out_of`: bring each named reviewer's scores to the others' top."""
    out_of = np.full(len(cells), np.nan)
    for name, _, their_top in (text.rpartition("=") for text in settings.out_of):
        theirs = np.isin(cells.reviewer, list(reviewers_named(rosters.people, [name], "out_of")))
        out_of[theirs] = float(their_top)
    is_converted, values = ~np.isnan(out_of), cells.value.copy()
    if not is_converted.any():
        return cells, []
    others = values[~is_converted & ~np.isnan(values)]
    top = usual_top(others.max(initial=0))
    if settings.scale and settings.scale.highest not in out_of:  # or it is wide for their sake
        top = settings.scale.highest
    values[is_converted] = (values * top / out_of)[is_converted].round(9)
    converted = note(
        "The scores of {names} were converted to scores out of {top}.",
        code="converted_scores",
        names=list(dict.fromkeys(cells.reviewer_name[is_converted])),
        top=float(top),
    )
    return replace(cells, value=values), [converted]


def usual_top(highest: float) -> float:
    """Give what scores that reach `highest` are most likely out of."""
    return next((top for top in _USUAL_TOPS if highest <= top), float(highest))
