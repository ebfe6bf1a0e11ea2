"""Words whose pronunciation depends on their part of speech, which espeak-ng misjudges."""

from collections.abc import Sequence

# Spellings that espeak-ng reads in one way only: the verb, and the noun or adjective.
_SPELLINGS = {
    "close": ("kloze", "kloass"),
    "use": ("yooz", "yooss"),
    "uses": ("yoozes", "yoosses"),
    "misuse": ("misyooze", "misyoose"),
    "excuse": ("excuze", "excuce"),
    "live": ("liv", "lyve"),
    "lives": ("livs", "lyves"),
    "present": ("prezent", "prezzant"),
    "record": ("rekord", "reckard"),
    "refuse": ("refuze", "reffuce"),
    "permit": ("permitt", "purmit"),
    "object": ("objekt", "objikt"),
    "suspect": ("suspekt", "susspect"),
    "wind": ("wined", "winned"),
    "winds": ("whinds", "windz"),
    "lead": ("leed", "led"),
    "tear": ("tare", "teer"),
    "read": ("reed", "red"),
    "resume": ("rezoom", "rezzumay"),
}
_BEFORE_VERB = frozenset(
    "please kindly will shall can cannot could may might must should would don't doesn't "
    "didn't won't can't mustn't shouldn't couldn't wouldn't do does did i we you they who "
    "let's".split()
)
_ADVERBS = frozenset(
    "not never always also now then only just still soon first simply immediately "
    "automatically temporarily shortly safely currently fully either instead".split()
)
_DETERMINERS = frozenset(
    "a an the your my our their his her its this that these those any each every no "
    "some all both another".split()
)
_OBJECTS = _DETERMINERS | frozenset("it them me us him yourself".split())
_COPULAS = frozenset(
    "am is are was were be been being isn't aren't it's go goes went gone going stay stays "
    "remain remains keep get stand standing too very so quite".split()
)
_PREPOSITIONS = frozenset(
    "in of for on with without by at after before during into".split()
)
_PERFECT_AUXILIARIES = frozenset("have has had haven't hasn't i've you've we've".split())
# These nouns show that the word before them is an adjective or part of a compound.
_COMPOUND_HEADS = {
    "close": "contact contacts call calls proximity attention range by together of",
    "live": "rail rails wire wires cable cables music updates update departures departure "
    "times information traffic stream feed view video coverage animals chat map status "
    "lane lanes travel train bus arrivals tracking news",
    "present": "time situation conditions",
    "record": "high highs low lows temperatures number numbers of",
    "refuse": "collection collections bin bins sacks bags area truck",
    "permit": "holders holder required parking zone only",
    "object": "detected on",
    "suspect": "package packages item items vehicle",
    "lead": "paint pipe pipes poisoning acid free levels",
    "tear": "gas",
    "use": "of",
}


def _is_verb(words: Sequence[str], index: int) -> bool:
    word, following = words[index], words[index + 1] if index + 1 < len(words) else ""
    preceding = [each for each in words[:index] if each not in _ADVERBS]
    previous = preceding[-1] if preceding else ""
    if word == "read":
        return not ({*preceding[-2:]} & _PERFECT_AUXILIARIES or previous in _COPULAS)
    if previous in _BEFORE_VERB:
        return True
    if following in _COMPOUND_HEADS.get(word, "").split():
        return False
    if word in ("lead", "tear"):
        return previous not in ("contains", "contain", "of")
    if word == "resume":
        return previous not in _DETERMINERS
    if word in ("wind", "winds"):
        return following in ("up", "down", "your") and previous in ("", "to", "and")
    if word == "close" and following == "to":
        # "Roads close to traffic", but "shops close to the station".
        return previous == "to" or " ".join(words[index + 2 :][:1]) in ("traffic", "all")
    if previous == "to":
        return True
    if previous in _DETERMINERS | _COPULAS | _PREPOSITIONS:
        return previous == "that" and following != ""
    if following in _OBJECTS:
        return word != "live"
    is_plural_subject = previous.endswith("s") or previous in ("people", "staff")
    if word == "live":
        return previous in ("people", "residents") or (
            is_plural_subject and following == "in"
        )
    if word in ("uses", "lives"):
        return following not in ("", "are", "and") and previous not in ("save", "saves")
    if word == "use":
        return following not in ("", "only", "is", "was", "has") or is_plural_subject
    if word == "present":
        return previous in ("", "and") and following != ""
    return previous in ("", "and", "or") or is_plural_subject


def respell_heteronyms(words: Sequence[str]) -> list[str]:
    """Replace each heteronym in an English clause with a spelling of its pronunciation."""
    return [
        _SPELLINGS[word][not _is_verb(words, index)] if word in _SPELLINGS else word
        for index, word in enumerate(words)
    ]
