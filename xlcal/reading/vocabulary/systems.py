"""What conference systems call their columns. To add a system, add a `System` to `SYSTEMS`.

Each role has patterns for a whole plain heading, the most telling first.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from xlcal.reading.vocabulary.headings import (
    ID,
    PERSON,
    RATING,
    SURENESS,
    THING,
    TITLE,
    TRACK,
    matches,
)

Patterns = tuple[str, ...]

NOBODY = ("", "anonymous")
BARE_NAME = r"(?:full |user ?)?name|who|user"
ANYONE = rf"{BARE_NAME}|e-?mail.*"  # a reviewer's, or as well an author's
_ALSO_DETAILS = "(?:contribution|session|abstract|application)"  # a criterion, a slot, a text
# EasyChair joins a form's fields into one text, each after its name in capitals and brackets.
CONFIDENTIAL_SECTION = r"\([^()a-z]*CONFIDENTIAL[^()a-z]*\)|(?i:confidential remarks)"
_OTHER_SECTION = (
    r"(?m:^[ \t]*|(?=\([A-Z]+ [A-Z]))"  # unlike an acronym, it starts a line or is several words
    r"\((?!(?:OVERALL EVALUATION|REVIEW|(?:[A-Z]+ ){1,2}(?:FOR|TO) (?:THE )?AUTHORS?)\))"
    r"[A-Z][^()a-z]{3,}\)"
)
_TO_AUTHORS = r"(?:comments?|feedback|questions?|suggestions?) (?:for|to) (?:the )?authors?"


@dataclass(frozen=True)
class System:
    name: str | None = None
    signature: Patterns = ()  # all of these headings together identify the system
    reviewer: Patterns = (
        rf"{PERSON}(?:'s)? ?name|name (?:of |des |der |du |de la )?(?:the )?{PERSON}s?",
        rf"{PERSON}s?|(?:reviewed|evaluated|scored|rated|judged) by",
        "your (?:full )?name",
        BARE_NAME,
    )
    # Tells namesakes apart, and stands in where there is no name.
    reviewer_key: Patterns = (
        rf"{PERSON}(?:'s)?[ -]?e-?mail.*|(?:your )?e-?mail(?: address)?",
        rf"{PERSON}[ -]?{ID}",
    )
    per_paper_reviewer: Patterns = ("signatures?",)
    subreviewer: Patterns = ()  # the parts of a name which, where filled, replaces the reviewer's
    subreviewer_key: Patterns = ()
    submission: Patterns = (
        rf"{THING}s?[ -]?{ID}|{ID} (?:of|de la|des|der) (?:the )?{THING}s?|pid",
        rf"(?!{_ALSO_DETAILS}){THING}s?",
        rf"(?:which|what|select|choose)\b.*\b{THING}\b.*|{THING} (?:being|under|you|to be) .*",
        "number|forum",
        TITLE,
        rf"{_ALSO_DETAILS}s?",
        ID,
    )
    title: Patterns = (TITLE,)
    track: Patterns = (TRACK,)
    score: Patterns = (
        rf".*\boverall\W+(?:\w+ )?(?:{RATING}|quality|impression|opinion|judge?ment)\b.*"
        r"|(?:q\d+ \()?overall\W*(?:value\))?"
        r"|ove ?(?:mer|eva|rat|sco|rec|ass)",
        rf"(?:(?:review|{PERSON}(?:'s)?|{THING}|your|my|final|total|raw) ?)?{RATING}s?|total",
        rf"(?=.*\boverall\b).*\b(?:{RATING}|rate|recommend|judge)\b.*",
    )
    confidence: Patterns = (r".*confiden(?!tial).*|rev ?con|conf", rf".*{SURENESS}(?!tial).*")
    version: Patterns = ("version|revision",)
    time: Patterns = (
        "(?:last )?(?:modified|updated)(?: at| on| time)?",
        "timestamp|completion time",
        "(?:review )?date",
    )
    time_of_day: Patterns = ("time",)
    slot: Patterns = ()  # with the submission and the member, it identifies a review in any version
    packed: Patterns = ()  # a column with lines of `Label: score`
    ignored: Patterns = ()
    for_authors: Patterns = ()  # the text that the system itself shows to them
    private_section: str = ""  # a pattern for where that text stops being for them
    # The heading over its decisions, letter for letter, and the headings that stand beside it.
    # A chair's own table may pass for an export, and its Decision column must not.
    decision: tuple[str, ...] = ()
    beside_decision: Patterns = ()
    sheet_is_track: bool = False
    is_form: bool = False  # its rows are responses, in the order of time
    has_accounts: bool = False  # so the reviewer_key is the reviewer's own
    better_export: str = (
        "Download the export with one row for each review and the reviewer's name: in HotCRP, "
        "Download > Reviews > Scores; in EasyChair, Conference data download; in CMT, "
        "Export to Excel > Reviews; in pretalx, Export reviews."
    )

    @property
    def is_export(self) -> bool:
        """Whether a conference system wrote the file, and so checked its scores."""
        return bool(self.name) and not self.is_form

    def decision_heading(self, headings: Collection[str]) -> str:
        """Give "" unless these are the headings of the system's own table of decisions."""
        found = next((heading for heading in self.decision if heading in headings), "")
        return found if found and _has_all(self.beside_decision, headings) else ""


def _has_all(patterns: Patterns, headings: Collection[str]) -> bool:
    return all(any(matches(pattern, heading) for heading in headings) for pattern in patterns)


PLAIN = System()

SCORE_IN_CATEGORY = "(?:score|wertung) (?:in|dans) .*"
PRETALX = System(
    "pretalx",
    signature=(
        rf"proposal (?:id|title)|einreichungs-?(?:id|titel)|(?:{ID}|titre) de la proposition",
        rf"text|texte|reviewer[ -](?:name|e-?mail)|{SCORE_IN_CATEGORY}",
    ),
    reviewer=(*PLAIN.reviewer, "reviewer-name|nom d[eu] (?!.*proposition).*"),
    reviewer_key=(*PLAIN.reviewer_key, "(?:adresse )?(?:e-?mail|courriel) d[eu] .*"),
    submission=("proposal id|einreichungs-?id", *PLAIN.submission),
    title=("einreichungs-?titel|titre de la proposition|título de la propuesta", TITLE),
    score=("score|bewertung|punktzahl|wertung|note",),
    decision=(
        *("Proposal state", "Einreichungsstatus"),
        *("Statut de la proposition", "Estado de la propuesta"),
    ),
    beside_decision=("id",),
    has_accounts=True,
    better_export="In pretalx, export the reviews again with Reviewer email ticked.",
)
SYSTEMS = (
    System(
        "EasyChair",
        signature=("submission #", "member (?:#|name)", "scores|total score"),
        reviewer=("member name",),
        reviewer_key=("member #",),
        subreviewer=("reviewer first name", "reviewer last name"),
        subreviewer_key=("reviewer email", "reviewer person #"),
        score=(PLAIN.score[0], rf"(?:final )?{RATING}"),
        ignored=("total score", "#"),  # the total may take in the reviewer's confidence
        slot=("number",),
        packed=("scores",),
        for_authors=("text",),
        private_section=f"{CONFIDENTIAL_SECTION}|{_OTHER_SECTION}",
        decision=("decision",),
        beside_decision=("#", "title", "authors"),
        has_accounts=True,
    ),
    System(
        "Microsoft CMT",
        signature=("paper id", r"q\d+ ?\(.*"),
        reviewer_key=("reviewer email",),
        score=(
            PLAIN.score[0],
            rf"q\d+ ?\({PLAIN.score[1].replace('|total', '')}\W*(?:value\))?",
            PLAIN.score[2],
        ),
        ignored=("reviewer number",),
        for_authors=(
            r"(?!.*(?:\b(?:not|never|hidden|private|confidential\w*)\b|n't))"
            rf".*\b(?:{_TO_AUTHORS}|(?:visible|shown|sent) to (?:the )?authors?)\b.*",
        ),
        decision=("Status",),
        beside_decision=("paper id", "primary contact author.*"),
        sheet_is_track=True,
        has_accounts=True,
        better_export="As a chair, choose Actions > Export to Excel > Reviews in CMT.",
    ),
    System(
        "HotCRP",
        signature=("paper", "title", "review|reviewer ?name|ove ?mer|overall merit"),
        # HotCRP cuts each word of a field's name to three letters.
        score=(*PLAIN.score, "rec"),
        confidence=(*PLAIN.confidence, "con|exp"),
        ignored=("review",),
        for_authors=(rf"(?:detailed )?{_TO_AUTHORS}",),
        decision=("decision",),
        beside_decision=("review", "reviewername|email"),
        has_accounts=True,
        better_export="Signed in to HotCRP as a chair, choose Download > Reviews > Scores.",
    ),
    PRETALX,
    System(
        "Microsoft Forms",
        signature=("id", "start time", "completion time"),
        version=("id",),
        is_form=True,
        better_export="Set the form to record names, or add a question for the reviewer's name.",
    ),
    System(
        "Google Forms",
        signature=("timestamp", r"email address|username|your name|.*\[.+\]"),
        reviewer_key=(*PLAIN.reviewer_key, "username"),
        is_form=True,
        better_export="Set the form to collect email addresses, or ask for the reviewer's name.",
    ),
    System(
        "OpenReview",
        signature=("number|forum", "rating|recommendation|signatures?"),
        submission=("(?:paper |submission )?number", "forum"),
        decision=("decision",),
        beside_decision=("number", "forum"),
        better_export=(
            "No standard OpenReview export names reviewers. Fetch the reviews through its API, "
            "and add a reviewer column with the profile behind each signature."
        ),
    ),
)


@lru_cache(maxsize=256)
def system_of(headings: tuple[str, ...]) -> System:
    return next((system for system in SYSTEMS if _has_all(system.signature, headings)), PLAIN)
