"""A rewrite rule, and access to the context of its match."""

import re
from collections.abc import Callable, Iterable

type Match = re.Match[str]

_CONTEXT_LENGTH = 60


class Rule:
    """Replaces each match of `pattern`, which ignores case outside `(?-i:...)`.

    A `replacement` function returns `match[0]` to leave a match to later rules.
    """

    def __init__(self, pattern: str, replacement: str | Callable[[Match], str]) -> None:
        self._pattern = re.compile(pattern, re.IGNORECASE)
        self._replacement = replacement

    def apply(self, text: str) -> str:
        """Return the rewritten text, with single spaces between words."""
        text, match_count = self._pattern.subn(self._replacement, text)
        return re.sub("  +", " ", text) if match_count else text


def join_alternatives(words: Iterable[str]) -> str:
    """Return a non-capturing pattern that matches the longest of the literal `words`."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, ordered))})"


def get_left_context(match: Match) -> str:
    """Return up to 60 characters before `match`."""
    return match.string[max(match.start() - _CONTEXT_LENGTH, 0) : match.start()]


def get_right_context(match: Match) -> str:
    """Return up to 60 characters after `match`."""
    return match.string[match.end() : match.end() + _CONTEXT_LENGTH]


def is_preceded_by(match: Match, pattern: str) -> bool:
    """Return whether the text before `match` ends with `pattern`, ignoring case."""
    return bool(re.search(f"(?:{pattern})$", get_left_context(match), re.IGNORECASE))


def is_followed_by(match: Match, pattern: str) -> bool:
    """Return whether the text after `match` starts with `pattern`, ignoring case."""
    return bool(re.match(pattern, get_right_context(match), re.IGNORECASE))


def get_previous_word(match: Match) -> str:
    """Return the word or number one space before `match`, or an empty string."""
    found = re.search(r"([\w']+) $", get_left_context(match))
    return found[1] if found else ""


def get_next_word(match: Match) -> str:
    """Return the word or number after `match`, or an empty string before punctuation."""
    found = re.match(r" ?(\w[\w']*)", get_right_context(match))
    return found[1] if found else ""
