"""Confusable English words whose substitution changes a message."""

from functools import cache
from string import ascii_uppercase

_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy "
    "eighty ninety"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth "
    "thirtieth"
)
# The phrases in each group are rivals of each other. `_` joins the words of a phrase.
_GROUPS = (
    _NUMBERS,
    _ORDINALS,
    " ".join(ascii_uppercase),
    "hundred thousand million billion",
    "not now no",
    "never ever",
    "can can't cannot can_not",
    "will won't will_not",
    "do don't do_not",
    *(
        f"{verb} {verb}n't {verb}_not"
        for verb in "is are was were has have does did should must could would".split()
    ),
)


@cache
def _build_rival_table() -> dict[str, tuple[str, ...]]:
    groups = [[each.replace("_", " ") for each in group.split()] for group in _GROUPS]
    table = {
        word: tuple(rival for rival in group if rival != word)
        for group in groups
        for word in group
    }
    return table | {word: (*table[word], "") for word in ("not", "no", "never")}


def list_rivals(word: str) -> tuple[str, ...]:
    """Return the rivals of a word of a spoken form. An empty one is the word's omission."""
    return _build_rival_table().get(word, ())
