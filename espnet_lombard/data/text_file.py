"""Files of texts to speak: Kaldi's `<id> <text>` lines, delimited tables, plain lines."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from espnet_lombard.data.kaldi import build_table
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import read_text

type _Row = tuple[int, str, str]

TEXT_FORMATS = ("auto", "ids", "lines")
_ID_HEADERS = ("id", "key", "name", "file", "filename", "utt", "utt_id", "utterance_id")
_TEXT_HEADERS = ("text", "sentence", "message", "announcement", "transcript", "prompt")
_COMMENT = re.compile(r"#(?!\d)")
# Forms with a digit or an underscore that occur in ordinary text: M25, 9A, 10:05, 24-hour.
_WORD_WITH_DIGITS = re.compile(
    r"(?:[A-Z]{1,3}-?[1-9]\d{0,3}[A-Z]?|[A-Z]{2}\d{3,4}|\d+(?:-?[A-Za-z]+)?|\d\d?-\d\d?)"
)


logger = logging.getLogger(__name__)


def read_text_file(path: Path, text_format: str = "auto") -> dict[str, str]:
    """Read the texts of a file.

    Args:
        path: A UTF-8 file with one text on each line.
        text_format: `lines` speaks each line whole, under its line number. `ids` takes
            the first word or column for the id. `auto` does so only where that word
            cannot be the first word of the text.

    Returns:
        The text of each id, in the order of the file.
    """
    if text_format not in TEXT_FORMATS:
        raise InputError(f"text_format must be one of {TEXT_FORMATS}, got '{text_format}'")
    lines = read_text(path).split("\n")
    if text_format == "lines":
        rows = [
            (n, f"{n:04}", line.strip()) for n, line in enumerate(lines, 1) if line.strip()
        ]
    else:
        lines = ["" if _COMMENT.match(line.lstrip()) else line for line in lines]
        rows, unmarked_rows = _parse_rows(path, lines)
        if text_format == "auto":
            _validate_ids(path, unmarked_rows)
    if not rows:
        raise InputError(f"{path}: no `<id> <sentence>` line")
    texts = build_table(path, rows)
    _validate_case(path, rows)
    return texts


def _parse_rows(path: Path, lines: Sequence[str]) -> tuple[list[_Row], list[_Row]]:
    """Return all rows, and those whose id is marked by neither a header nor a delimiter."""
    delimiter = _find_delimiter(lines)
    records, unmarked_numbers = [], set()
    for number, cells in _split_records(path, lines, delimiter):
        # A comma or a semicolon may be the text's own punctuation.
        if len(cells) == 1 or delimiter in (",", ";"):
            unmarked_numbers.add(number)
        cells = cells[0].split(maxsplit=1) if len(cells) == 1 else cells
        if any(cells := [cell.strip() for cell in cells]):
            records.append((number, cells))

    header = [cell.lower() for cell in records[0][1]] if records else []
    id_index, text_index = (
        next((header.index(name) for name in names if name in header), None)
        for names in (_ID_HEADERS, _TEXT_HEADERS)
    )
    if id_index is not None and text_index is not None:
        return _select_columns(path, records[1:], id_index, text_index, len(header)), []
    if delimiter == "\t":  # Several tabs may align one column.
        records = [(number, list(filter(None, cells))) for number, cells in records]
    rows = _select_columns(path, records, 0, 1, 2)
    return rows, [row for row in rows if row[0] in unmarked_numbers]


def _find_delimiter(lines: Sequence[str]) -> str | None:
    """Return the delimiter that follows the first word or quoted cell of the file."""
    first_line = next((line.strip() for line in lines if line.strip(" \t,;")), "")
    found = re.match(r'(?:"[^"]*"|[^\s,;|"]*) *([,;|\t])', first_line)
    return found[1] if found else None


def _split_records(
    path: Path, lines: Sequence[str], delimiter: str | None
) -> list[tuple[int, list[str]]]:
    """Return the line number and the cells of each record."""
    if delimiter is None:
        return [(number, [line]) for number, line in enumerate(lines, 1)]
    source = io.StringIO("\n".join(lines))
    reader = csv.reader(source, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        if delimiter in ",;":
            raise InputError(f"{path}:{reader.line_num}: invalid CSV: {error}") from error
    # In Kaldi's and LJSpeech's tables, quotation marks are text and need not be balanced.
    return [(number, line.split(delimiter)) for number, line in enumerate(lines, 1)]


def _select_columns(
    path: Path,
    records: Sequence[tuple[int, list[str]]],
    id_index: int,
    text_index: int,
    column_count: int,
) -> list[_Row]:
    rows = []
    for number, cells in records:
        if any(cells[column_count:]):
            raise InputError(
                f"{path}:{number}: expected {column_count} columns, got {len(cells)}. Name "
                "the `id` and `text` columns in a header row, and quote a text that holds "
                "the delimiter. For a file without ids, give --text-format lines"
            )
        cells = cells + [""] * column_count
        rows.append((number, cells[id_index], cells[text_index]))
    return rows


def _validate_ids(path: Path, rows: Sequence[_Row]) -> None:
    """Reject an id that may be a word of its text, and report one that might be."""
    possible_words = []
    for number, key, text in rows:
        is_token = re.fullmatch(r"[\w.+-]*\w", key) and not re.fullmatch(
            r"[-+\d]*\.\d+", key
        )
        is_padded = re.fullmatch(r"0\d{1,2}|00\d+", key)
        is_numbered = _WORD_WITH_DIGITS.fullmatch(key)
        if is_token and re.search(r"[\d_]", key) and (is_padded or not is_numbered):
            continue
        # "welcome Welcome aboard" has an id; "platform 3" and "row B is" do not.
        first_word = re.search(r"\w+", text)
        starts_sentence = not first_word or (
            first_word[0][0].isupper()
            and (len(first_word[0]) > 1 or text[:2] in ("A ", "I "))
        )
        if not (is_token and (key.islower() or is_numbered) and starts_sentence and text):
            raise InputError(
                f"{path}:{number}: '{key}' may be an id or the first word of the "
                "text. Give "
                "--text-format lines to speak whole lines, or --text-format ids if each "
                "line starts with an id"
            )
        possible_words.append(key)
    if possible_words:
        logger.warning(
            "%s: the first word of each line, such as '%s', is its id and is not spoken",
            path,
            possible_words[0],
        )


def _validate_case(path: Path, rows: Sequence[_Row]) -> None:
    """Ids become file names, which ignore case on macOS and Windows."""
    seen: dict[str, str] = {}
    for number, key, _ in rows:
        other = seen.setdefault(unicodedata.normalize("NFC", key).casefold(), key)
        if other != key:
            raise InputError(
                f"{path}:{number}: the ids '{other}' and '{key}' differ only in case"
            )
