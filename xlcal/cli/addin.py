"""The commands for live results in Excel: `addin` and `doctor`."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from xlcal.cli.options import FILE, ending_in

if TYPE_CHECKING:
    from xlcal.excel.addin.doctor import Finding


@click.group()
def addin() -> None:
    """Put xlcal's buttons and worksheet functions into Excel."""


@addin.command()
def install() -> None:
    """Install the add-in in Excel for Windows, bound to this Python, and try it.

    Exits with status 1 if something keeps it from working.
    """
    from xlcal.excel.addin.doctor import check_excel, diagnose_installed
    from xlcal.excel.addin.install import install

    path = install()
    findings = [(link, found) for link, found in diagnose_installed() if found.state != "ok"]
    if not _report(findings):
        click.echo(f"Wrote {path}, but it cannot work yet. After the fix, run: xlcal doctor")
        raise SystemExit(1)
    # Only a remark: Excel may be installed later, or in a way that the registry does not show.
    excel = check_excel()
    advice = "Restart Excel, and look for the xlcal tab."
    click.echo(f"Installed {path}. {advice if excel.state == 'ok' else excel.text}")


@addin.command()
def uninstall() -> None:
    """Remove the add-in from Excel for Windows."""
    from xlcal.excel.addin.install import uninstall

    path = uninstall()
    click.echo(f"Removed {path}." if path else "The add-in was not installed.")


@addin.command()
@click.option("-o", "--output", type=FILE, default="xlcal.xlam", show_default=True)
def build(output: Path) -> None:
    """Write the add-in to a file, bound to this Python, without installing it."""
    from xlcal.excel.addin.binding import this_python
    from xlcal.excel.addin.build import addin_bytes
    from xlcal.safe_write import save_bytes

    path, binding = ending_in(".xlam", output), this_python()
    save_bytes(path, addin_bytes(binding))
    click.echo(f"Wrote {path}, which starts {binding.interpreter}.")


@addin.command()
@click.option("-o", "--output", type=FILE, default="main.py", show_default=True)
def lite(output: Path) -> None:
    """Write the functions as one file for xlwings Lite (Mac and web)."""
    from xlcal.excel.lite.bundle import write_lite

    write_lite(ending_in(".py", output))
    click.echo(
        f"Wrote {output}. In xlwings Lite, paste all of it into main.py, add the lines numpy "
        "and scipy to requirements.txt, restart Lite, and run the script connect_xlcal."
    )


@click.command()
def doctor() -> None:
    """Check each link between Excel and xlcal, and say how to mend it.

    Exits with status 1 if it finds a problem.
    """
    from xlcal.excel.addin.doctor import diagnose

    if not _report(diagnose()):
        raise SystemExit(1)


def _report(findings: Iterable[tuple[str, "Finding"]]) -> bool:
    """Print each finding as it comes, and say whether none is a problem."""
    healthy = True
    for link, finding in findings:
        healthy &= finding.state != "problem"
        lines = textwrap.wrap(finding.text, 76, break_long_words=False, break_on_hyphens=False)
        click.echo(f"{finding.state:<9}{link:<12}" + f"\n{'':21}".join(lines))
    return healthy
