"""A user's corrections to the pronunciation of words."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from espnet_lombard.text.foreign import is_letter
from espnet_lombard.text.spoken_form import normalize_spelling, split_spoken_sentences
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import read_lines

_COMMENT = re.compile(r"(?:^|\s)#(?!\d).*")
# A tab, two spaces or the slash of phonemes ends the first column; else the first space.
_COLUMN_SEPARATORS = (r"\s*\t\s*", r"\s+(?=/.*/$)", r"\s{2,}", r"\s")


def _normalize_key(text: str, language: str) -> str:
    return " ".join(normalize_spelling(text, language).lower().split())


class Lexicon:
    """Maps a word or a phrase to a respelling, or to spaced phonemes between slashes.

    Case does not matter in the key, nor do accents in English.
    """

    def __init__(
        self, entries: Mapping[str, str] | None = None, language: str = "en"
    ) -> None:
        self.phonemes: dict[str, list[str]] = {}
        self._respellings: dict[str, str] = {}
        for written, pronunciation in (entries or {}).items():
            key = _normalize_key(written, language)
            word = re.sub("[ -]", "", key)
            is_word = word and all(map(is_letter, word.replace("'", "")))
            with prefix_errors(f"lexicon entry '{written}'"):
                if key and not pronunciation.startswith("/"):
                    split_spoken_sentences(pronunciation, language)
                    self._respellings[key] = normalize_spelling(pronunciation, language)
                elif is_word and re.fullmatch(r"/\s*[^/\s][^/]*/", pronunciation):
                    self.phonemes[word] = pronunciation.strip("/").split()
                    # As one lowercase word, it is neither split nor spelled out.
                    self._respellings.setdefault(key, word)
                else:
                    raise InputError("expected words of letters, then /spaced phonemes/")
        keys = sorted(self._respellings, key=len, reverse=True)
        patterns = (r"\s+".join(map(re.escape, key.split())) for key in keys)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)

    @classmethod
    def load(cls, path: Path, language: str = "en") -> Self:
        """Read `<words> <pronunciation>` lines, in which `#` starts a comment."""
        entries: dict[str, str] = {}
        for number, line in read_lines(path):
            if line.startswith("#"):
                continue
            with prefix_errors(f"{path}:{number}"):
                written, pronunciation = _parse_entry(_COMMENT.sub("", line).strip())
                key = _normalize_key(written, language)
                if entries.setdefault(key, pronunciation) != pronunciation:
                    raise InputError(f"'{key}' has another entry above")
        with prefix_errors(path):
            return cls(entries, language)

    def respell_text(self, text: str) -> str:
        """Apply the entries to the output of `normalize_spelling`."""
        if not self._respellings:
            return text
        return self._pattern.sub(
            # To `re`, Turkish i and ı are one letter.
            lambda match: self._respellings.get(
                " ".join(match[0].lower().split()), match[0]
            ),
            text,
        )


def _parse_entry(line: str) -> tuple[str, str]:
    separator = next((each for each in _COLUMN_SEPARATORS if re.search(each, line)), None)
    if separator is None or re.search(r"^\S+[,;:=]\s|\s[=:]", line):
        raise InputError("expected `<word> <pronunciation>`")
    written, pronunciation = re.split(separator, line, maxsplit=1)
    first, *others = pronunciation.split()
    # In "Ynys Wen unnis wen", the second capital probably belongs to the first column.
    is_ambiguous = written.istitle() and first.istitle() and "".join(others[-1:]).islower()
    if "\t" in pronunciation or (separator == r"\s" and is_ambiguous):
        raise InputError("separate the words from their pronunciation with one tab")
    return written, pronunciation
