"""HTML, SSML and Markdown, of which only the text is spoken."""

import html
import re

from espnet_lombard.text.normalization.rule import Match

_BLOCK_TAGS = frozenset(
    "article blockquote body dd div dl dt footer h1 h2 h3 h4 h5 h6 head header hr html li "
    "ol p s section speak table tbody thead title tr ul".split()
)
_PAUSE_TAGS = frozenset(["break", "td", "th"])
_INLINE_TAGS = frozenset(
    "a abbr b br code em emphasis font i img mark phoneme prosody say-as script small span "
    "strong style sub sup time u voice wbr".split()
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)|\s+[\w-]+)*+"""
_TAG = re.compile(rf"<(/?)([A-Za-z][\w:-]*+)({_ATTRIBUTES})\s*(/?)>")
_SUBSTITUTIONS = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"<!\[CDATA\[([^<]*?)\]\]>", r"\1"),
        (r"<!--(?s:(?!<!--).)*?-->|<[?!][a-z][^<>]*>", " "),
        # The content of these elements is hidden or struck out.
        (r"<(script|style|del|strike)\b[^<>]*>(?s:(?!<\1).)*?</\1\s*>|~~[^~\n]+~~", " "),
        (r"""<sub\s+alias\s*=\s*(["'])([^<>]*?)\1\s*>[^<]*</sub>""", r"\2"),
        (r"<sup>(\d)</sup>", lambda match: "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(match[1])]),
        (r"!?\[([^][\n]*)\]\((?:https?:|mailto:|[/#.])[^()\s]*\)", r"\1"),
        (r"^ {0,3}(?:#{2,6} *|# +(?![\d ]))(.*)$", lambda m: f"\n{m[1].rstrip('# ')}\n"),
        (r"^ *+(?:[-*_=|:] *+){3,}+$|^ *+```.*$", ""),
        (r"^ *+>+ (?! *[\d£$€])", ""),
        (r"^ *+[-*+•] +(?:\[[ x]\] )?", "\n"),
        (r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_\n]+)(?<=\S)\1(?![\w*])", r"\2"),
        (r"`([^`\n]+)`(?!\w)", r"\1"),
    )
]


def strip_markup(text: str) -> str:
    """Remove tags and Markdown syntax, and decode character entities.

    A word in angle brackets that is not markup, such as "<Enter>", stays.
    """
    for pattern, replacement in _SUBSTITUTIONS:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    closed_names = {match[2].lower() for match in _TAG.finditer(text) if match[1]}

    def replace_tag(match: Match) -> str:
        name = match[2].lower()
        has_tag_syntax = name in closed_names or match[4] or "=" in match[3]
        is_known = name in _BLOCK_TAGS or name in _PAUSE_TAGS or name in _INLINE_TAGS
        # "<B>" alone is a route, and "<b and c>" a comparison.
        is_text = not is_known or match[3] or (len(name) == 1 and match[2].isupper())
        if is_text and not has_tag_syntax:
            return match[0]
        if name in _BLOCK_TAGS:
            return "\n\n"
        return "\n" if name == "br" else "; " if name in _PAUSE_TAGS else ""

    # Without the semicolon, html.unescape would read "&notice" as "¬ice".
    return re.sub(r"&#?\w+;", lambda m: html.unescape(m[0]), _TAG.sub(replace_tag, text))
