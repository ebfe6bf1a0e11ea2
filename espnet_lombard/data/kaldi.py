"""Kaldi-style tables: files of `<id> <value>` lines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from espnet_lombard.features.frames import Durations, count_frames
from espnet_lombard.text.sentence import SENTENCE_TABLES
from espnet_lombard.utils.errors import InputError, raise_for_failures
from espnet_lombard.utils.files import (
    find_base_directory,
    find_relocated_path,
    read_lines,
    write_text,
)

# The values of one utterance, by the name of their table.
type Row = dict[str, str]

# The tables of a data directory after stage 3, and after stage 6.
TOKENIZED_TABLES = (
    "wav.scp",
    "text",
    *SENTENCE_TABLES,
    "utt2spk",
    "utt2condition",
    "utt2num_samples",
)
LOMBARD_TABLES = (*TOKENIZED_TABLES, "durations", "utt2source", "utt2normal", "normal.scp")
_MAX_ID_BYTES = 180


def build_table(path: Path, rows: Iterable[tuple[int, str, str]]) -> dict[str, str]:
    """Collect `(line number, id, value)` rows. Ids must be unique and valid file names."""
    table: dict[str, str] = {}
    failures = {}
    for number, key, value in rows:
        if key in table:
            failures[f"{path}:{number}"] = f"the id '{key}' is used twice"
        elif not _is_file_name(key):
            failures[f"{path}:{number}"] = f"the id '{key}' cannot be a file name"
        table[key] = value
    raise_for_failures(failures)
    return table


def _is_file_name(key: str) -> bool:
    is_printable = 0 < len(key.encode()) <= _MAX_ID_BYTES and key.isprintable()
    return is_printable and not any(part in key for part in ("/", "\\", "..", " "))


def read_table(path: Path) -> dict[str, str]:
    """Read the value of each id."""
    rows = ((number, line.split(maxsplit=1)) for number, line in read_lines(path))
    return build_table(path, ((n, key, "".join(value)) for n, (key, *value) in rows))


def write_table(path: Path, table: Mapping[str, object]) -> None:
    """Write a table atomically, sorted by id."""
    write_text(path, "".join(f"{key} {table[key]}\n" for key in sorted(table)))


def write_tables(directory: Path, rows: Mapping[str, Mapping[str, str]]) -> None:
    """Write one table for each column of `rows`, and `spk2utt` if there is `utt2spk`."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for key in sorted(rows):
        for name, value in rows[key].items():
            tables[name][key] = value
    speakers = defaultdict(list)
    for key, speaker in tables.get("utt2spk", {}).items():
        speakers[speaker].append(key)
    if speakers:
        tables["spk2utt"] = {speaker: " ".join(keys) for speaker, keys in speakers.items()}
    for name, table in tables.items():
        write_table(directory / name, table)


def read_rows(directory: Path, *names: str) -> dict[str, Row]:
    """Join the tables `names` by id. Each must hold every id of the first."""
    tables = {name: read_table(directory / name) for name in names}
    keys = sorted(tables[names[0]])
    for name, table in tables.items():
        if missing := [key for key in keys if key not in table]:
            raise InputError(f"{directory / name}: no line for {', '.join(missing[:20])}")
    return {key: {name: table[key] for name, table in tables.items()} for key in keys}


def read_audio_table(path: Path) -> dict[str, Path]:
    """Read a `wav.scp` of files, whose relative paths may refer to one of its ancestors."""
    paths = {key: Path(value) for key, value in read_table(path).items()}
    base = find_base_directory(path.parent, paths.values())
    return {key: base / each for key, each in paths.items()}


def relocate_paths(data_dir: Path, root: Path) -> None:
    """Point the stale paths of the `*.scp` tables at the same files under `root`.

    Nothing is written unless every file is found.
    """
    tables = {path: read_table(path) for path in sorted(data_dir.glob("*.scp"))}
    if not tables:
        raise InputError(f"{data_dir}: no .scp table")
    failures = {}
    for path, table in tables.items():
        for key, value in table.items():
            if value.endswith("|") or Path(value).exists():
                continue
            if relocated := find_relocated_path(root, Path(value)):
                table[key] = str(relocated)
            else:
                failures[f"{path}: {key}"] = f"{value} is not under {root}"
    raise_for_failures(failures)
    for path, table in tables.items():
        write_table(path, table)


def format_numbers(values: Iterable[float]) -> str:
    """Format a vector (N,) as the value of a table."""
    return " ".join(f"{value:.6g}" for value in values)


def parse_durations(row: Mapping[str, str], hop_length: int) -> Durations:
    """Return a row's durations in frames (T_text,), checked against tokens and length."""
    try:
        durations = np.array(row["durations"].split(), np.int64)
    except ValueError as error:
        raise InputError(f"durations must be integers: {error}") from error
    token_count = len(row["tokens"].split())
    if len(durations) != token_count + 1:
        raise InputError(
            f"{len(durations)} durations for {token_count} tokens; with the end token "
            f"there must be {token_count + 1}"
        )
    frame_count = count_frames(int(row["utt2num_samples"]), hop_length)
    if durations.sum() != frame_count or durations.min() < 0:
        raise InputError(
            f"durations sum to {durations.sum()}, but there are {frame_count} frames"
        )
    return durations
