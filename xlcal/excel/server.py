"""The process that the add-in starts: `python -m xlcal.excel.server CLSID`."""

import os
import sys


def main(class_id: str) -> None:
    # Excel's current folder is often a workbook's, and Windows looks there for programs.
    os.chdir(sys.prefix)

    import xlwings

    import xlcal.udfs  # noqa: F401  (a broken installation ends here, which the DLL notices)

    xlwings.serve(class_id)  # type: ignore[call-arg]  # on Linux it is a stub


if __name__ == "__main__":
    main(sys.argv[1])
