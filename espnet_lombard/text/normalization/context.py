"""Classes of words that decide how a neighboring token is read."""

import re

from espnet_lombard.text.normalization.rule import (
    Match,
    get_next_word,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

# Nouns that take an identifier, as in "platform 3" or "row C".
LABELS = frozenset(
    "aisle apartment area bay belt berth block booth building bus cabin car carousel "
    "carriage channel checkout class coach concourse counter deck desk dock door elevator "
    "entrance escalator exit ferry flat flight floor garage gate group hall highway "
    "interstate item junction lane level lift line locker lot message number option page "
    "phase pier plan platform pump ramp road room route row runway seat section sector "
    "sensor service stage stand step stop suite table terminal ticket till track train "
    "tram unit ward window wing zone".split()
)
LABEL = join_alternatives(LABELS)

# A phrase does not end with one of these words.
LINKING_WORDS = frozenset(
    "a after an and are as at be because been before between but by for from has have if "
    "in into is its near not of on onto or our past per than that the their to toward "
    "towards until via was were when which will with your".split()
)
# With a capital, these words open a sentence. They are not part of a name.
COMMON_WORDS = LINKING_WORDS | frozenset(
    "afternoon all allow also alternatively any ask attention avoid board both buses call "
    "calling caution change check closed contact continue could customers dear delays did "
    "do don't doors drivers due each emergency enter evening every exit expect find follow "
    "go goodbye he head hello here hi his her how however i it it's join keep last leave "
    "meanwhile meet mind morning most my never next no note now only other page paging "
    "passengers please proceed remain report return see seek service services she some "
    "sorry stand stay stop take tell thank thanks then there these they this those "
    "tickets today tomorrow tonight traffic trains transfer turn urgent use visit "
    "wait walk warning watch we we're welcome what where while who why would yes "
    "yesterday you monday tuesday wednesday thursday friday saturday sunday".split()
)
# With a capital, these words continue a place name, as in "Elm St. Bridge".
PLACE_NOUNS = frozenset(
    "airport av ave avenue blvd boulevard bridge bus center centre circle crossing "
    "depot dr drive east entrance expressway extension ferry freeway garage gate highway "
    "hospital hwy interchange junction lane library line loop mall market n ne north nw "
    "overpass park parkway pier pkwy plaza ramp rd road s school se south sq square st "
    "station stn street sw terminal tunnel underpass viaduct w e way west".split()
)


def follows_label(match: Match) -> bool:
    """Return whether `match` is the identifier of a label, as in "gate 5" or "Gate: #5"."""
    return is_preceded_by(match, rf"\b{LABEL}:? #?")


def follows_plural_label(match: Match) -> bool:
    """Return whether `match` follows a plural label, as in "gates 5"."""
    return is_preceded_by(match, rf"\b{LABEL}e?s:? #?")


def is_name(word: str) -> bool:
    """Return whether `word` is capitalized and is not a common word."""
    return word[:1].isupper() and word.lower() not in COMMON_WORDS


def get_final_period(match: Match, name_continues: bool = False) -> str:
    """Return "." if `match` ends with a period that also ends the sentence, else "".

    Args:
        match: An abbreviation, with its period if it has one.
        name_continues: Whether any following name belongs to the same sentence.
    """
    if not match[0].endswith("."):
        return ""
    word = get_next_word(match)
    if not word:
        return "" if is_followed_by(match, r" ?[-,;:/&?!()$£€#]|'s") else "."
    continues = (
        not word[0].isupper()
        or word.lower() in PLACE_NOUNS
        or (name_continues and is_name(word))
        or (word.isupper() and bool(re.fullmatch("AND|OR|TO|IS|ARE|AT|ON|FOR|DUE", word)))
    )
    return "" if continues else "."
