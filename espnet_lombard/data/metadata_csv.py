"""`metadata.csv`, in the layouts of LJSpeech and Piper."""

import re
from collections.abc import Sequence
from pathlib import Path

from espnet_lombard.data.kaldi import build_table
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import read_lines

_LAYOUTS = "`id|text`, `id|text|normalized text`, `id|text|speaker` or `id|speaker|text`"


def read_metadata_csv(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """Read the rows of `path`, whose ids may end in `.wav` or `.flac`.

    Returns:
        The transcript of each id, and the speaker of each id if a column holds them.
    """
    rows = []
    # Despite its name this is no CSV file: quotes are text, and need not be balanced.
    for number, line in read_lines(path):
        name, *cells = (cell.strip() for cell in line.split("|"))
        if len(cells) not in (1, 2) or not any(cells):
            raise InputError(f"{path}:{number}: expected {_LAYOUTS}")
        key = re.sub(r"^wavs?/|\.(?:wav|flac)$", "", name, flags=re.IGNORECASE)
        rows.append((number, key, [*cells, ""][:2]))
    speaker_index = _find_speaker_column(path, [cells for _, _, cells in rows])
    if speaker_index is None:
        return build_table(path, ((n, key, c[1] or c[0]) for n, key, c in rows)), {}
    for number, _, cells in rows:
        if not all(cells):
            raise InputError(f"{path}:{number}: expected a speaker and a text")
    texts = build_table(path, ((n, key, c[1 - speaker_index]) for n, key, c in rows))
    return texts, {key: "_".join(c[speaker_index].split()) for _, key, c in rows}


def _find_speaker_column(path: Path, rows: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the speaker's cell, or None if both cells are the transcript."""
    pairs = [
        [set(re.findall(r"\w+", cell.lower())) for cell in row] for row in rows if all(row)
    ]
    similar_count = sum(
        2 * len(a & b) >= max(len(a), 1) and 3 * len(a) >= len(b) for a, b in pairs
    )
    if 2 * similar_count >= len(pairs):
        return None
    columns = list(zip(*rows, strict=True))
    is_label = [not any(" " in cell for cell in column) for column in columns]
    is_repeated = [2 * len(set(column)) <= len(column) for column in columns]
    for evidence in (is_label, is_repeated):
        if sum(evidence) == 1:
            return evidence.index(True)
    raise InputError(
        f"{path}: cannot tell which column is the transcript; expected {_LAYOUTS}"
    )
