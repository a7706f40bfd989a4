"""The words that people put over their columns, as patterns for a whole plain heading."""

import re
from collections.abc import Sequence
from functools import lru_cache

from xlcal.reading.vocabulary.weights import weighted
from xlcal.scale import folded
from xlcal.sheets.cells import Cell
from xlcal.sheets.values import label

PERSON = (
    r"(?:(?:sub)?reviewer|referee|judge|rater|assessor|evaluator|grader|marker|examiner|juror"
    r"|panell?ist|scorer|(?:pc |committee )?member|gutachter(?:in)?|relecteur|évaluateur"
    r"|revisor|prüfer(?:in)?)"
)
_THING = (
    r"(?:submission|paper|proposal|manuscript|abstract|article|application|applicant|candidate"
    r"|entry|project|team|talk|poster|session|item|essay|grant|contribution|student)"
)
THING = rf"(?:{_THING}|beitrag|einreichung|soumission|proposition|artículo|propuesta)"
ID = r"(?:id|#|no|nr|num|number|code|identifiant)"
RATING = (
    r"(?:score|rating|grade|mark|points|evaluation|recommendation|assessment|merit|vote"
    r"|bewertung|punkte|punktzahl|wertung|note|puntuación)"
)
SURENESS = r"(?:confiden|expertise|familiarity|rev ?exp\b|rev ?con\b)"
TITLE = rf"(?:{THING}[ -]?)?(?:title|titel|titre|título)|{THING} name"
CORNER = rf"(?:{PERSON}|{THING})s?(?:[ -]?(?:{ID}|names?))?(?: ?[\\/|↓→] ?.*)?|{ID}|names?"
DIVISION = r"(?:\w+ )?(?:track|category|class|division|level|league)"  # each may count from 1
TRACK = rf"(?:{THING} )?(?:track|category)(?: name)?"
TOTAL = (
    r"(?:(?:grand|row|column|overall|plain|raw|weighted) )?"
    r"(?:totals?|sum|averages?|avg|mean|median|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio)"
)
STATISTIC = (
    rf"{TOTAL}(?: (?:of |per |by )?(?:{RATING}|review|{PERSON}|{THING}|confidence)s?)*"
    rf"|(?:{RATING}|{PERSON}|{THING}|confidence)s? (?:{TOTAL}|min|max|std|count|range)"
    rf"|(?:min|max|minimum|maximum|lowest|highest) (?:{RATING}|confidence)"
    rf"|(?:#|n|no|num|number)(?: of)? ?(?:\w+ )?(?:review|{RATING}|{THING})(?:er)?s|review count"
    r"|st ?d\.? ?(?:ev|dev)?|standard deviation|(?:rate|reviewer) weights?|quadratic program"
    r"|(?:calibrated|combined|rate) scores?"
)
# Usually a statistic, but a team or a paper could be called that.
FIGURE = (
    r"(?:minimum|maximum|count|rank(?:ing)?|place|position|variance|spread|range|reviews|votes"
    r"|weights?|calibrated|combined|rate)"
)
PROSE = (
    r"(?:.* )?(?:comments?|notes?|remarks?|summary|texte?|justification|reasons?|feedback)(?: .*)?"
)
REVIEW_TEXT = (
    r"(?:.*\W)?(?:comments?|notes?|remarks?|summary|text[eo]?|justification|reasons?|feedback"
    r"|strengths?|weakness(?:es)?|suggestions?|rationale|kommentare?|commentaires?|comentarios?)"
    r"(?:[\W\d].*)?|review"
)
LOCATION = (
    rf"(?:(?:{THING}|demo|expo|judging) )?"
    rf"(?:table|room|booth|stand|station|desk|board|hall|location)(?: ?{ID}| ?/ ?\w+| or \w+)?"
)
DETAIL = (
    r"authors?|speakers?|keywords?|topics?|decision|status|state|affiliation|institution"
    r"|country|e-?mail(?: address)?|date|time|year|pages|type|round|url|link|accept(?:ed)?"
    r"|scale|threshold|cut-?off|slots|out of|(?:max |possible )points|duration|room|budget"
)
CRITERION = r"(?:.* )?(?:criteri(?:on|a|o)|kriterium|critère|question|aspect|dimension)(?: \w+)?"
USUAL_CRITERION = (
    r"(?:.*\W)?(?:idea|demo|pitch|design|impact|innovati\w+|originality|novelty|creativity|clarity"
    r"|relevance|feasibility|presentation|technical|execution|content|style|method(?:ology)?|merit"
    r"|quality|significance|soundness|usability|aroma|flavou?r|taste|appearance|q\d+)(?:\W.*)?"
)
OCCASION = (
    r"(?:\w+ )?(?:round|stage|phase|milestone|day|week|heat|attempt|run|try)(?: ?(?:no|number|#))?"
)
PLACES = r"(?:\w+\W+)?(?:rank(?:ing)?|place|position)"
# Under these, a small number is as likely to be the best as a large one.
EITHER_WAY = (
    r"priority|preference|choice|order|tier|seed|urgency|risk|severity|time|seconds|minutes|errors"
    r"|mistakes|faults|penalt(?:y|ies)|deductions?|strokes"
)
AUTHORS = r"(?:author|speaker|presenter|applicant|student|entrant|team member)s?(?: names?)?"
CONFLICTS = r"(?:.*\W)?(?:conflicts?|cois?)(?:\W.*)?"
COST = r"(?:.*\W)?(?:amount|budget|costs?|request(?:ed)?|funding|funds)(?:\W.*)?"
WEIGHT = r"weight(?:s|ing)?(?: \(?%\)?)?"
MAXIMUM = rf"max(?:imum|\.)?(?: {RATING}s?| possible)?|out of|possible points|points possible"
NO_SCORE = f"{STATISTIC}|{FIGURE}|{WEIGHT}|{MAXIMUM}"  # though it holds figures
REMARK = f"{PROSE}|{DETAIL}"
_PRAISE = r"stars|liking|quality|overall|total|result|value|puntaje|nota|voto|ocena|балл|оценка"
# The words in the heading of a later score, also as HotCRP cuts them to three letters.
_LATER = r"post?|aft(?:er)?|reb(?:uttal)?|upd(?:ated)?|rev(?:ised)?|fin(?:al)?"
_OF_A_SCORE = rf"{RATING}|overall|ove|mer|sco|rat|rec|eva|res(?:ponse)?|dis(?:cussion)?"
_HINT = re.compile(r"(?<!\d) \([^()]*\d[^()]*\)$| ?[(\[]-?\d+ ?(?:-|–|to|\.\.) ?\+?\d+[)\]]$")


@lru_cache(maxsize=4096, typed=True)
def plain(heading: Cell) -> str:
    """Without case, underscores, closing punctuation, or a hint such as `(1-5)`."""
    text = folded(label(heading).replace("_", " ").replace("’", "'")).rstrip(" :*?.")
    return _HINT.sub("", text)


@lru_cache(maxsize=16_384, typed=True)
def matches(pattern: str, heading: Cell) -> bool:
    return re.fullmatch(pattern, plain(heading)) is not None


@lru_cache(maxsize=16_384, typed=True)
def mentions(pattern: str, heading: Cell) -> bool:
    """Whether any word of the heading fits, also in `JMark` or `score20`."""
    return re.search(rf"\b(?:{pattern})s?\b", _in_words(heading)) is not None


def _in_words(heading: Cell) -> str:
    return plain(re.sub(r"(?<=[^\W\d])(?=[A-Z][a-z])|\d", " ", label(heading)))


def is_revised_score(heading: Cell) -> bool:
    """As `Score after rebuttal` and `PosRebOve` are, which only some reviewers may fill in."""
    words = re.findall(r"\w+", _in_words(heading))
    is_all_known = all(re.fullmatch(f"{_LATER}|{_OF_A_SCORE}", word) for word in words)
    return len(words) > 1 and is_all_known and mentions(_LATER, heading)


def speaks_of_scores(heading: Cell) -> bool:
    is_ideographic = re.search("分|點|点|점", label(heading)) is not None  # marks, or points
    return is_ideographic or mentions(f"{RATING}|{_PRAISE}", heading)


def matching_names(wanted: str, names: Sequence[str], letters: Sequence[str]) -> list[int]:
    """Find what an option names: by the whole heading, else its letter, else a part of it."""
    key = squeezed(wanted)
    whole = (key, key.removesuffix(")") + "-value)")  # CMT's answer, by its question
    for fits in (
        [squeezed(name) in whole for name in names],
        [squeezed(weighted(name).name) == squeezed(weighted(wanted).name) for name in names],
        [letter == wanted for letter in letters],
        [key in squeezed(name) for name in names],
    ):
        if any(fits):
            return [index for index, fit in enumerate(fits) if fit]
    return []


def squeezed(heading: str) -> str:
    return "".join(folded(heading).split())


def noun_in(heading: Cell) -> str | None:
    """The chair's word for a submission: `film`, from the heading `Film` or `Film ID`."""
    words = re.findall(r"[^\W\d]+", re.split(r"[\\/|]", plain(heading))[0])
    known = [word.removesuffix("s") for word in words if re.fullmatch(f"{_THING}s?", word)]
    own = [word for word in words if not re.fullmatch(f"{ID}|.*name|title|forum|pid", word)]
    if known:
        return known[-1]
    is_one_english_word = len(own) == 1 and own[0].isascii() and not matches(THING, own[0])
    return own[0] if is_one_english_word and len(own[0]) > 2 and own[0][-1] != "s" else None


@lru_cache(maxsize=4096, typed=True)
def series(heading: Cell) -> str:
    """Give the same for P1 and P2, or for TutorA and TutorB, which are of one series."""
    return re.sub(r"\d+", "0", plain(re.sub(r"(?<=[a-z _])[A-Z]$", "0", label(heading))))


def is_full_name(text: str) -> bool:
    """As `Ann Lee` and `Dr. Jo van Berg` are written. So may a title be, but seldom a heading."""
    first, *others = text.split() or [""]
    return bool(others) and first[0].isupper() and others[-1].istitle() and "0" not in series(text)


def is_placeholder(name: str) -> bool:
    """Whether a template came with this name, as with `Reviewer 7`."""
    return re.fullmatch(r"(?:reviewer|submission) \d+", name, re.IGNORECASE) is not None
