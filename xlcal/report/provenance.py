"""How a result was made: its settings and input, and a paragraph for the chair's report."""

from collections import Counter
from collections.abc import Iterator

from xlcal.decisions.reasons import amount
from xlcal.messages import counted, listed, plural
from xlcal.report.summary import Line, expected_wrong
from xlcal.results import Result
from xlcal.settings import as_option
from xlcal.version import VERSION


def settings_used(result: Result) -> dict[str, object]:
    """The settings that decide the numbers."""
    settings = result.settings
    return {
        "method": settings.method,
        "scale": str(result.reading.reviews.scale),
        "accept": ",".join(map(str, settings.accept)) or None,
        "budget": settings.budget,
        "prizes": as_option(settings.prizes),
        "minimum": ",".join(map(str, settings.minimum)) or None,
        "discuss": settings.discuss,
        "accept_above": settings.accept_above,
        "reject_below": settings.reject_below,
        "piles": settings.piles,
        "qp_mode": settings.qp_mode,
        "beta": settings.beta,
        "theta": settings.theta,
        "sigma": settings.sigma,
        "rounds": settings.rounds,
        "stretch": settings.stretch,
        "repeats": settings.repeats,
        "not_reviewed": list(settings.not_reviewed),
        "ignore": list(settings.ignore),
        "drop_reviewers": list(settings.drop_reviewers),
        "drop_submissions": list(settings.drop_submissions),
        "anonymous": settings.anonymous,
    }


def settings_line(result: Result) -> str:
    return "; ".join(
        f"{name.replace('_', ' ')}: {_shown(value)}"
        for name, value in settings_used(result).items()
        if value is not None and value is not False and value != []
    )


def provenance_lines(result: Result) -> list[Line]:
    lines = [
        Line("version", "Version", f"xlcal {VERSION}"),
        Line("settings", "Settings", settings_line(result)),
    ]
    for source in result.reading.receipt.sources:
        lines += [Line("input", "Input", source.name), Line("sha256", "SHA-256", source.sha256)]
    return [*lines, Line("paragraph", "For your report", methods_paragraph(result))]


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return "yes" if value is True else str(value).removesuffix(".0")


def methods_paragraph(result: Result) -> str:
    return " ".join([*_ranking(result), *_proposals(result), *_finals(result)])


def _model(result: Result) -> str:
    stated = result.reading.reviews.confidence is not None
    return (
        "a statistical model that estimates each reviewer's leniency, use of the scale and "
        f"reliability from the {plural(result.reading.panel.noun)} they share with other reviewers"
        + (", and takes their stated confidence into account" if stated else "")
    )


def _ranking(result: Result) -> Iterator[str]:
    settings, panel = result.settings, result.reading.panel
    how = {
        "combined": _model(result),
        "qp": f"the quadratic program of Roos, Rothe and Scheuermann, in {result.qp_mode} mode",
        "rate": f"the RATE algorithm of Wei, Chan, King and Lee, with beta {settings.beta:g}",
        "mean": "the plain mean of their scores",
    }[result.ranked_by]
    ranked = counted(sum(s.rank is not None for s in result.submissions), panel.noun)
    reviews = counted(len(panel.reviews.score), "review")
    yield f"We ranked {ranked} from {reviews} with xlcal {VERSION}, using {how}."
    if settings.method == "auto" and result.ranked_by == "mean":
        yield (
            "The reviews gave no clear reason to correct for differences between reviewers. Equal "
            f"means were ordered by {_model(result)}."
        )
    if len(weighed := [c for c in panel.criteria if c.weight]) > 1:
        total = sum(criterion.weight for criterion in weighed)
        shares = [f"{criterion.name} ({criterion.weight / total:.0%})" for criterion in weighed]
        yield f"A review's score was the weighted mean of {listed(shares, len(shares))}."
    if panel.reviews.scale.span < 0:
        yield "Lower scores were better."
    if settings.drop_reviewers:
        yield f"The scores of {counted(len(settings.drop_reviewers), 'reviewer')} were left out."
    if withdrawn := sum(s.final == "withdrawn" for s in result.submissions):
        yield f"We left {counted(withdrawn, panel.noun)} unranked, as withdrawn or not eligible."


def _proposals(result: Result) -> Iterator[str]:
    settings, noun = result.settings, result.reading.panel.noun
    if not any(s.proposal and not result.meaning_of(s) for s in result.submissions):
        return
    slots = sum(cut.slots for cut in result.cuts)
    if settings.budget is not None:
        goal = "funding"
        budget = amount(settings.budget)
        yield f"The budget of {budget} went out in rank order, until the next {noun} did not fit."
    else:
        goal = f"one of the {counted(slots, 'prize' if settings.prizes else 'slot')}"
    named = result.ranked_by == "combined" or settings.method == "auto"
    model = "that model" if named else _model(result)
    yield f"Each {noun}'s chance of deserving {goal} came from {model}."
    if settings.prizes:
        return
    among = "Of those with no final decision, those" if _typed(result) else "Those"
    if settings.discuss is None:
        yield (
            f"{among} above the cut with a chance over {settings.accept_above:.0%} were proposed "
            f"for acceptance, and those below it with a chance under {settings.reject_below:.0%} "
            "for rejection, unless the outcome hung on a tie, a single review or sharply divided "
            "reviews, in that case or its nearest rival's. "
            f"That left {len(result.agenda):,} for discussion."
        )
    else:
        yield (
            f"{among} most in doubt, {len(result.agenda):,} in all, were proposed for discussion. "
            f"The rest were proposed for their side of the cut, and {expected_wrong(result)}."
        )


def _typed(result: Result) -> Counter[str | None]:
    """How many final decisions of each meaning there are, withdrawals aside."""
    meanings = map(result.meaning_of, result.submissions)
    return Counter(meant for meant in meanings if meant not in (None, "withdrawn"))


def _finals(result: Result) -> Iterator[str]:
    count = _typed(result)
    if not count:
        return
    wordings = {"accept": "accepted", "reject": "rejected", "other": "given another outcome"}
    outcomes = [f"{count[key]:,} {words}" for key, words in wordings.items() if count[key]]
    decided = counted(count.total(), result.reading.panel.noun)
    yield f"We made final decisions on {decided}: {listed(outcomes)}."
    if against := sum("against_reviews" in s.flags for s in result.submissions):
        yield f"For {against:,} of them, we decided against what the scores suggested."
