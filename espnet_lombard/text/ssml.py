"""The supported subset of SSML, as runs of text and breaks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree import ElementTree

from espnet_lombard.text.phonemes import split_ipa
from espnet_lombard.text.say_as import rewrite_as
from espnet_lombard.text.sentence import WordStyle
from espnet_lombard.utils.errors import InputError, prefix_errors

_SSML_TAG = re.compile(
    r"<(?:speak|break|emphasis|say-as|phoneme|prosody|sub\s+alias)[\s/>=]"
)
_MAX_BREAK_SECONDS, _MAX_TOTAL_BREAK_SECONDS = 10, 120
_MAX_DEPTH = 20
_BREAK_SECONDS = {
    "none": 0,
    "x-weak": 0.05,
    "weak": 0.1,
    "medium": 0.3,
    "strong": 0.6,
    "x-strong": 1,
}
_EMPHASIS_LEVELS = {"reduced": -1, "none": 0, "moderate": 1, "strong": 1.7}
_RATES = {
    "x-slow": 0.6,
    "slow": 0.8,
    "medium": 1,
    "default": 1,
    "fast": 1.25,
    "x-fast": 1.6,
}
_RATE_RANGE = (0.4, 2.5)
# The attributes that each element may have. Those of `speak` are all ignored.
_ATTRIBUTES = {
    "p": (),
    "s": (),
    "break": ("time", "strength"),
    "emphasis": ("level",),
    "say-as": ("interpret-as", "format", "detail"),
    "sub": ("alias",),
    "phoneme": ("alphabet", "ph"),
    "prosody": ("rate",),
}


@dataclass(frozen=True)
class Run:
    """A stretch of text in one style."""

    text: str
    style: WordStyle


def is_ssml(text: str) -> bool:
    """Return whether `text` has an element that only SSML has."""
    return _SSML_TAG.search(text) is not None


def parse_ssml(text: str) -> list[Run | float]:
    """Return the runs of a document or a fragment, and its breaks in seconds."""
    with prefix_errors("SSML"):
        if re.search(r"<!\s*(DOCTYPE|ENTITY)", text, re.IGNORECASE):
            raise InputError("a DTD is not allowed")
        body = re.sub(r"^\s*<\?xml[^>]*>", "", text)
        try:
            root = ElementTree.fromstring(f"<speak>{body}</speak>")
        except (ElementTree.ParseError, UnicodeError) as error:
            raise InputError(f"not well-formed, so write & as &amp;: {error}") from error
        items = list(_read_element(root, WordStyle(), 0))
        if (
            sum(each for each in items if not isinstance(each, Run))
            > _MAX_TOTAL_BREAK_SECONDS
        ):
            raise InputError(f"the breaks may last {_MAX_TOTAL_BREAK_SECONDS} s in all")
    return items


def _read_element(
    element: ElementTree.Element, style: WordStyle, depth: int
) -> Iterator[Run | float]:
    name = element.tag.rpartition("}")[2]
    if depth > _MAX_DEPTH:
        raise InputError(f"elements may be nested {_MAX_DEPTH} deep at most")
    if name != "speak":
        if name not in _ATTRIBUTES:
            raise InputError(f"the element <{name}> is not supported")
        if unknown := set(element.attrib) - set(_ATTRIBUTES[name]):
            raise InputError(f"the attribute {min(unknown)} of <{name}> is not supported")
    if name in ("break", "say-as", "sub", "phoneme"):
        with prefix_errors(f"<{name}>"):
            yield _read_leaf(name, element, style)
        return
    if name == "emphasis":
        level = _look_up("level", element.get("level", "moderate"), _EMPHASIS_LEVELS)
        style = replace(style, emphasis=level)
    elif name == "prosody":
        style = replace(style, rate=_parse_rate(element.get("rate", "default")))
    boundary = "\n\n" * (name in ("p", "s"))
    yield Run(boundary + (element.text or ""), style)
    for child in element:
        yield from _read_element(child, style, depth + 1)
        yield Run(child.tail or "", style)
    yield Run(boundary, style)


def _read_leaf(name: str, element: ElementTree.Element, style: WordStyle) -> Run | float:
    content = (element.text or "").strip()
    if len(element) or (content and name == "break"):
        raise InputError("it has content that it may not have")
    if name == "break":
        return _parse_break(element)
    key = {"say-as": "interpret-as", "sub": "alias", "phoneme": "ph"}[name]
    if not (value := element.get(key)):
        raise InputError(f"it needs the attribute {key}")
    if name == "sub":
        return Run(value, style)
    if name == "say-as":
        return Run(rewrite_as(content, value, element.get("format")), style)
    if element.get("alphabet", "ipa") != "ipa":
        raise InputError(f"alphabet must be ipa, got {element.get('alphabet')}")
    # As one lowercase word, it is neither split nor spelled out.
    word = "".join(filter(str.isalpha, content)).lower() or "word"
    return Run(word, replace(style, phonemes=split_ipa(value)))


def _look_up(attribute: str, value: str, table: dict[str, float]) -> float:
    if value not in table:
        raise InputError(f"{attribute} must be one of {', '.join(table)}, got '{value}'")
    return table[value]


def _parse_break(element: ElementTree.Element) -> float:
    if (time := element.get("time")) is None:
        return float(
            _look_up("strength", element.get("strength", "medium"), _BREAK_SECONDS)
        )
    match = re.fullmatch(r"\s*(\d*\.?\d+)\s*(m?)s\s*", time)
    if (
        not match
        or (seconds := float(match[1]) / (1000 if match[2] else 1)) > _MAX_BREAK_SECONDS
    ):
        raise InputError(
            f"time must be like 500ms or 2s, up to {_MAX_BREAK_SECONDS}s, got '{time}'"
        )
    return seconds


def _parse_rate(text: str) -> float:
    if not (match := re.fullmatch(r"([+-]?)(\d*\.?\d+)%", text)):
        return _look_up("rate, if not a percentage,", text, _RATES)
    rate = float(match[1] + match[2]) / 100 + bool(match[1])
    lowest, highest = _RATE_RANGE
    if not lowest <= rate <= highest:
        raise InputError(f"rate must be from {lowest:.0%} to {highest:.0%}, got '{text}'")
    return rate
