"""Each button's work, and what the chair is told when it fails."""

from collections.abc import Callable
from functools import partial

from xlcal.excel.addin.doctor import diagnose
from xlcal.excel.ribbon import marks, preparing, ranking
from xlcal.excel.ribbon.copies import without_paths_of_copies
from xlcal.excel.ribbon.excel import Cancelled, Excel, Refused
from xlcal.messages import MARK_BUTTONS, worded_for
from xlcal.notices import InputError


def check_set_up(excel: Excel) -> str:
    excel.status("Checking the set-up")
    found = []
    for link, finding in diagnose(is_connected=True):
        excel.status(f"Checked: {link}")
        found.append((link, finding))
    remarks = [f"{link}: {finding.text}" for link, finding in found if finding.state != "ok"]
    if any(finding.state == "problem" for _, finding in found):
        excel.warn("\n\n".join(remarks))
    else:
        excel.say("\n\n".join([f"All is well. {found[0][1].text}", *remarks]))
    return ""


# By the button's id in customUI14.xml. Each gives its last words, for the status bar.
BUTTONS: dict[str, Callable[[Excel], str]] = {
    "Rank": ranking.rank,
    "RankFolder": ranking.rank_folder,
    **{button: partial(marks.mark, option=option) for option, button in MARK_BUTTONS.items()},
    "ShowMarks": marks.show_marks,
    "ClearMarks": marks.clear_marks,
    "Update": ranking.update,
    "AddReviews": ranking.add_reviews,
    "Share": ranking.share,
    "NewTemplate": preparing.new_template,
    "DealReviews": preparing.deal_reviews,
    "CheckSetUp": check_set_up,
}


def press(button: str, excel: Excel) -> str:
    with worded_for("ribbon"):
        try:
            return BUTTONS[button](excel)
        except Cancelled:
            raise
        except InputError as refusal:
            failure = str(refusal.parts)
        except Refused as refusal:
            failure = f"Excel could not do that: {refusal}"
        except MemoryError:
            failure = "Out of memory. Close other programs, or rank fewer tracks at once."
        except Exception as error:
            failure = (
                f"This is a fault in xlcal, not in your scores ({type(error).__name__}: {error}). "
                "Please report it."
            )
        excel.warn(without_paths_of_copies(failure))
        return ""
