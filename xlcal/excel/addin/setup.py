"""The installer's last step: `python -m xlcal.excel.addin.setup REPORT`.

It installs the add-in and tries it. What is in the way goes into REPORT, for the installer to show.
"""

import sys
from pathlib import Path

from xlcal.excel.addin.doctor import check_excel, diagnose_installed
from xlcal.excel.addin.install import install
from xlcal.messages import worded_for
from xlcal.notices import InputError


def problems() -> list[str]:
    with worded_for("ribbon"):
        try:
            install()
        except InputError as refusal:
            return [str(refusal.parts)]
        findings = [check_excel(), *(finding for _, finding in diagnose_installed())]
    return [finding.text for finding in findings if finding.state == "problem"]


if __name__ == "__main__":
    found = problems()
    Path(sys.argv[1]).write_text(" ".join(found), "utf-16-le")
    sys.exit(1 if found else 0)
