"""Line breaks, which are pauses unless prose was hard-wrapped."""

import re
from itertools import pairwise

from espnet_lombard.text.normalization.context import LABELS, LINKING_WORDS

_MIN_WRAP_WIDTH = 40
_TITLES = frozenset("dr dr. mr mr. mrs mrs. ms ms. prof prof.".split())


def join_lines(text: str) -> str:
    """Return `text` as one line, with punctuation for each line break that is a pause."""
    paragraphs = filter(str.strip, re.split(r"\n(?:[^\S\n]*+\n)+", text))
    parts = [_join_paragraph(paragraph) for paragraph in paragraphs]
    # The space keeps the period from completing an abbreviation, as in "no. 5".
    return " ".join(part if part[-1] in ",;:" else f"{part} ." for part in parts)


def _join_paragraph(paragraph: str) -> str:
    lines = [" ".join(line.split()) for line in paragraph.strip().split("\n")]
    width = max(map(len, lines))
    is_prose = width >= _MIN_WRAP_WIDTH and lines[-1].rstrip("\"')")[-1:] in (".", "!", "?")
    parts = [lines[0]]
    for line, next_line in pairwise(lines):
        is_full = is_prose and len(line) + 1 + len(next_line.split()[0]) > width
        parts += [_choose_separator(line, next_line, is_full), next_line]
    return "".join(parts)


def _choose_separator(line: str, next_line: str, is_full: bool) -> str:
    """`is_full` says that the first word of `next_line` would not have fitted `line`."""
    last_word = line.split()[-1]
    if re.search(r"\w-$", line[-2:]):
        return ""
    if not (line[-1].isalnum() or line[-1] in "%)\"'"):
        return " "
    if line[-1].isdigit() and re.match(r"\W?\d", next_line):
        return "; "
    is_field = re.search(r": \S+$", line[-40:]) or re.match(r"[\w -]{1,30}: ", next_line)
    is_unfinished = (last_word != "A" and last_word.lower() in LINKING_WORDS | _TITLES) or (
        last_word.lower() in LABELS and re.match(r"\d+[A-Z]?\b(?! min|:)", next_line)
    )
    if not is_field and (is_unfinished or is_full or next_line[0].islower()):
        return " "
    return " . " if next_line[0].isupper() else "; "
