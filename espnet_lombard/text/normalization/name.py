"""Personal names: titles, initials and Roman numerals; and towns spelled like a word."""

from espnet_lombard.text.normalization.context import (
    COMMON_WORDS,
    follows_label,
    follows_plural_label,
    get_final_period,
    is_name,
)
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    get_next_word,
    get_previous_word,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

_TITLES = {
    "mr": "mister",
    "mrs": "missus",
    "prof": "professor",
    "capt": "captain",
    "sgt": "sergeant",
    "cllr": "councillor",
}
# These are also words or units, and count only before a name.
_TITLES_BEFORE_NAME = {
    "ms": "miz",
    "rev": "reverend",
    "hon": "honourable",
    "lt": "lieutenant",
    "col": "colonel",
    "maj": "major",
    "gen": "general",
    "gov": "governor",
    "sen": "senator",
    "fr": "father",
}
_GENERATIONS = {"jr": "junior", "sr": "senior"}
_ROMAN_NUMERALS = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI".split()
_RULERS = "charles|edward|elizabeth|george|henry|james|louis|richard|william"
_TOWNS = {"reading": "Redding", "nice": "Neece"}
_TOWN_CUE = (
    r"(?:\b(?:at|to|from|via|for|in|and|or|is|towards?|between|near|of)|[\w][,:]|-|→) ?"
)
_AFTER_TOWN = (
    r" ?(?:[.,;:!?)-]|$)| (?:station|west|east|central|airport|trains?|services?|platform|"
    r"and|or|is|are|has|will|to|via|only|at|on|from|in|for|by|until|due|departs|"
    r"leaves|\d)\b"
)


def _expand_title_before_name(match: Match) -> str:
    is_title = match[1].istitle() or (match[1].isupper() and match[0].endswith("."))
    following = get_next_word(match)
    if (is_title or match[1] == "MS") and (is_name(following) or following == "A"):
        return f"{_TITLES_BEFORE_NAME[match[1].lower()].title()} "
    return match[0]


def _join_initials(match: Match) -> str:
    """Remove the periods of initials, unless the letter ends a sentence ("Gate B.")."""
    following = get_next_word(match)
    is_label = (
        follows_label(match)
        or follows_plural_label(match)
        or is_preceded_by(
            match, r"\b(?:the|vitamin|avenue|av|[A-Z] (?:and|or|to))\.? |\d ?"
        )
    )
    is_initial = following[:1].isupper() and following.lower() not in COMMON_WORDS
    return match[0].replace(".", " ") if is_initial and not is_label else match[0]


def _spell_roman_numeral(match: Match) -> str:
    numeral = match["numeral"]
    is_initial = len(numeral) == 1 and is_followed_by(match, r"\. (?-i:[A-Z])")
    is_pronoun = numeral == "I" and not is_followed_by(match, r" ?(?:[.,;:!?]|$)")
    if is_pronoun or (is_initial and match["ruler"]):
        return match[0]
    number = _ROMAN_NUMERALS.index(numeral) + 1
    return f"{match[1]} the {number}th" if match["ruler"] else f"{match[1]} {number}"


def _respell_town(match: Match) -> str:
    if match[0].islower() or not is_followed_by(match, _AFTER_TOWN):
        return match[0]
    is_station = is_followed_by(match, r" (?:station|west|trains?|airport)\b")
    is_route = is_preceded_by(match, _TOWN_CUE) and not is_preceded_by(match, r"you for ")
    is_subject = match[0] == "Reading" and is_followed_by(
        match,
        r" (?:to (?-i:[A-Z])|and (?-i:[A-Z])|is (?:the next|closed))|,? platform|,? \d",
    )
    is_route &= match[0] != "NICE" or get_previous_word(match) in ("TO", "FROM", "VIA")
    return _TOWNS[match[0].lower()] if is_station or is_route or is_subject else match[0]


RULES = (
    Rule(
        rf"\b((?P<ruler>{_RULERS})|war|part|phase|stage|chapter|class|level|"
        r"terminal(?= I)) "
        rf"(?P<numeral>(?-i:{join_alternatives(_ROMAN_NUMERALS)}))(?![\w'-])",
        _spell_roman_numeral,
    ),
    Rule(r"(?<![\w.'°/-])(?:(?-i:[A-Z])\. ?){1,4}(?=[a-z]{2}|[a-z]')", _join_initials),
    Rule(
        rf"(?<![\w'.])({join_alternatives(_TITLES)})\b\.?",
        lambda match: f"{_TITLES[match[1].lower()].title()} ",
    ),
    Rule(
        rf"(?<![\w'.])({join_alternatives(_TITLES_BEFORE_NAME)})\b\.?",
        _expand_title_before_name,
    ),
    Rule(
        r"(?<=[a-z,] )(jr|(?-i:Sr))\b\.?",
        lambda match: (
            _GENERATIONS[match[1].lower()].title() + get_final_period(match, True)
        ),
    ),
    Rule(rf"\b{join_alternatives(_TOWNS)}\b", _respell_town),
)
