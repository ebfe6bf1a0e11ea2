"""The `stamp` file, which marks a directory as complete and fingerprints its inputs."""

from pathlib import Path

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import TEMPORARY_PREFIX, read_text, write_text

STAMP_FILE = "stamp"


def read_fingerprint(directory: Path) -> str:
    """Return the fingerprint of a complete directory, or raise an InputError."""
    if not (directory / STAMP_FILE).is_file():
        raise InputError(
            f"{directory} is missing or incomplete: run the stage that writes it"
        )
    return read_text(directory / STAMP_FILE).strip()


def is_up_to_date(directory: Path, fingerprint: str) -> bool:
    """Return whether `directory` was completed from inputs with this `fingerprint`."""
    return (directory / STAMP_FILE).is_file() and read_fingerprint(directory) == fingerprint


def mark_incomplete(directory: Path) -> None:
    """Remove the stamp. Call this before changing the directory's content."""
    (directory / STAMP_FILE).unlink(missing_ok=True)


def mark_complete(directory: Path, fingerprint: str) -> None:
    """Remove the temporary files of killed writers, and write the stamp."""
    for path in directory.rglob(f"{TEMPORARY_PREFIX}*"):
        path.unlink(missing_ok=True)
    write_text(directory / STAMP_FILE, fingerprint + "\n")
