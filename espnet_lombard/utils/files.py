"""Reading text files, and atomic writes."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from espnet_lombard.utils.errors import InputError

TEMPORARY_PREFIX = ".unfinished-"


def get_cache_directory() -> Path:
    """Return the directory of unpacked and converted models."""
    root = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(root) / "espnet_lombard"


def read_text(path: Path) -> str:
    """Read a UTF-8 file, with or without a byte order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_lines(path: Path) -> list[tuple[int, str]]:
    """Return the 1-based number and the stripped text of each line that is not blank."""
    lines = enumerate(read_text(path).split("\n"), 1)
    return [(number, line.strip()) for number, line in lines if line.strip()]


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path that is renamed to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f"{TEMPORARY_PREFIX}{os.getpid()}.{path.name}")
    try:
        yield temporary_path
        temporary_path.replace(path)
    except OSError as error:
        raise OSError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Create `directory`, and raise an InputError if another process has locked it."""
    directory.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(directory / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"{directory} is in use by another run") from error
    with lock as held:
        try:
            yield
        finally:
            # filelock rejects a lock on a deleted file, so this leaves no race.
            Path(held.lock_file).unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Write bytes atomically."""
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)


def write_json(path: Path, value: object) -> None:
    """Write strict JSON atomically."""
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    write_text(path, text + "\n")


def write_array(path: Path, array: np.ndarray) -> None:
    """Write an array of any shape atomically, in the `.npy` format."""
    with write_atomically(path) as temporary_path:
        np.save(temporary_path, array)


def get_file_identity(path: Path) -> tuple[str, int, int]:
    """Return a file's name, size and modification time, which stand in for its content."""
    status = path.stat()
    return path.name, status.st_size, status.st_mtime_ns


def find_relocated_path(root: Path, stale_path: Path) -> Path | None:
    """Return the longest suffix of `stale_path` that exists under `root`, if any."""
    parts = [p for p in stale_path.relative_to(stale_path.anchor).parts if p != ".."]
    candidates = (root.absolute().joinpath(*parts[i:]) for i in range(len(parts)))
    return next((path for path in candidates if path.exists()), None)


def find_base_directory(directory: Path, paths: Iterable[Path]) -> Path:
    """Return what relative `paths` refer to: the working directory, or else an ancestor."""
    relative = [path for path in paths if not path.is_absolute()]
    bases = Path(), directory.resolve(), *directory.resolve().parents
    return next((b for b in bases if any((b / p).is_file() for p in relative)), Path())


def create_symlink(path: Path, target: Path) -> None:
    """Atomically make `path` an absolute symbolic link to `target`."""
    with write_atomically(path) as temporary_path:
        temporary_path.symlink_to(target.resolve())
