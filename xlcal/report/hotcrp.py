"""The outcomes, as HotCRP's bulk assignment takes them back."""

from collections import Counter
from pathlib import Path

from xlcal.decisions.finals import says_no_more
from xlcal.messages import listed
from xlcal.report.text_files import write_rows
from xlcal.results import Result, Submission
from xlcal.scale import folded

_OPEN, _WITHDRAWN = "still open", "withdrawn"
_STANDING, _NO_SUCH_WORD = "already decided there", "with a decision that HotCRP does not have"


def write_hotcrp(result: Result, path: Path) -> None:
    """A submission that is left out keeps the state that it has in HotCRP."""
    rows = [(name, "decision", word) for name, word in _upload(result)[0].items()]
    write_rows([("paper", "action", "decision"), *rows], path, "utf-8")


def hotcrp_line(result: Result) -> str:
    """Say what the file holds, and what it leaves out."""
    sent, left_out = _upload(result)
    held = [f"{count:,} to {word}" for word, count in sorted(Counter(sent.values()).items())]
    others = [f"{count:,} {why}" for why, count in left_out.items()]
    return (listed(held) or "no decision") + (f", without the {listed(others)}" if others else "")


def _upload(result: Result) -> tuple[dict[str, str], Counter[str]]:
    """Give the word to send for each id, and count the others by why they are left out."""
    exported = result.reading.panel.decisions
    site_words = {folded(word): word for word in exported.values()}
    sent, left_out = {}, Counter[str]()
    for submission in result.submissions:
        # A site with several kinds of acceptance refuses a plain "accept".
        word = site_words.get(folded(submission.final or "")) or submission.decision
        if why := _why_not(result, submission, word):
            left_out[why] += 1
        else:
            sent[submission.id] = str(word)
    return sent, left_out


def _why_not(result: Result, submission: Submission, word: str | None) -> str | None:
    exported = result.reading.panel.decisions.get(submission.id)
    if exported and says_no_more(submission.final or "", exported, result.meanings):
        return _STANDING
    if submission.outcome is None:
        return _OPEN
    if result.meaning_of(submission) == "withdrawn":
        return _WITHDRAWN
    return None if word else _NO_SUCH_WORD
