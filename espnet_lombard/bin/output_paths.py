"""Validation of the output paths."""

import json
from collections.abc import Iterable
from pathlib import Path

from espnet_lombard.utils.errors import InputError

_TRACE_KEYS = {"format_version", "text", "sentences", "plain_seconds"}


def validate_audio_suffix(path: Path) -> None:
    """Raise an InputError unless `path` ends in `.wav` or `.flac`."""
    if path.suffix.lower() not in (".wav", ".flac"):
        raise InputError(f"{path}: the output must end in .wav or .flac")


def validate_distinct_paths(
    outputs: Iterable[Path | None], inputs: Iterable[object]
) -> None:
    """Raise an InputError if an output equals another path. Other values are ignored."""
    used_paths = {Path(path).resolve() for path in inputs if isinstance(path, str | Path)}
    for path in filter(None, outputs):
        if path.is_dir() or path.resolve() in used_paths:
            raise InputError(f"{path}: is a directory, an input or another output")
        used_paths.add(path.resolve())


def validate_trace_path(path: Path) -> None:
    """Raise an InputError if `path` exists and is not a trace, which may be replaced."""
    if not path.exists():
        return
    try:
        content = json.loads(path.read_bytes())
    except ValueError:
        content = None
    if not (isinstance(content, dict) and _TRACE_KEYS <= content.keys()):
        raise InputError(
            f"{path} is not a trace and would be overwritten: choose another output name"
        )
