from pathlib import Path

from xlcal.report.output import write_atomically


def save_bytes(path: Path, content: bytes) -> None:
    def write(draft: Path) -> None:
        draft.write_bytes(content)

    write_atomically(path, write)
