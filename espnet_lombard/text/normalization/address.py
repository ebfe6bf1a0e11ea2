"""Streets, highways, postal codes, and "St" and "Dr" in names."""

import re

from espnet_lombard.text.normalization.context import (
    COMMON_WORDS,
    PLACE_NOUNS,
    follows_label,
    get_final_period,
    is_name,
)
from espnet_lombard.text.normalization.number_words import (
    spell_digits,
    spell_year,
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


def _parse_table(text: str) -> dict[str, str]:
    return dict(entry.split(" ", 1) for entry in text.split(", "))


_SUFFIXES = _parse_table(
    "rd road, rds roads, ave avenue, av avenue, avs avenues, aves avenues, blvd boulevard, "
    "sq square, stn station, jct junction, jcts junctions, jcn junction, pkwy parkway, "
    "pky parkway, hwy highway, fwy freeway, expy expressway, expwy expressway, "
    "tpke turnpike, rte route, hts heights, ctr center, gdns gardens, plz plaza, "
    "xing crossing, bldg building, sts streets, rbt roundabout"
)
# These are also words or initialisms, and count only after a name.
_SUFFIXES_AFTER_NAME = _parse_table(
    "ln lane, ct court, pl place, pk park, ter terrace, terr terrace, cres crescent, "
    "cir circle, trl trail, brg bridge, br bridge, sta station, pde parade, cl close, "
    "pt point, yds yards, bch beach, mkt market, fl floor, flr floor"
)
_PREFIXES_BEFORE_NAME = _parse_table("mt mount, ft fort, pt point")
_PREFIXES_BEFORE_NUMBER = _parse_table(
    "apt apartment, ste suite, rm room, fl floor, flr floor, rt route, lvl level"
)
_DIRECTIONS = _parse_table(
    "N north, S south, E east, W west, NE northeast, NW northwest, SE southeast, "
    "SW southwest, NB northbound, SB southbound, EB eastbound, WB westbound"
)
_STATES = _parse_table(
    "AL alabama, AK alaska, AZ arizona, AR arkansas, CA california, CO colorado, "
    "CT connecticut, DE delaware, DC D C, FL florida, GA georgia, HI hawaii, ID idaho, "
    "IL illinois, IN indiana, IA iowa, KS kansas, KY kentucky, LA louisiana, ME maine, "
    "MD maryland, MA massachusetts, MI michigan, MN minnesota, MS mississippi, "
    "MO missouri, MT montana, NE nebraska, NV nevada, NH new hampshire, NJ new jersey, "
    "NM new mexico, NY new york, NC north carolina, ND north dakota, OH ohio, "
    "OK oklahoma, OR oregon, PA pennsylvania, RI rhode island, SC south carolina, "
    "SD south dakota, TN tennessee, TX texas, UT utah, VT vermont, VA virginia, "
    "WA washington, WV west virginia, WI wisconsin, WY wyoming"
)
# Without a ZIP code, these may be a word, a degree or another place.
_AMBIGUOUS_STATES = frozenset("OK ID MD MA MS LA HI ME OH PA NE SC WA CO DE".split())
_SAINTS = frozenset(
    "agnes alban albans andrew andrews ann anne annes anthony asaph augustine austell "
    "barnabas bartholomew bees bernard blazey budeaux catharines catherine charles clair "
    "clears cloud columb croix david davids denis denys edmund edmunds enoch erth francis "
    "gallen george georges germain germans giles helena helens helier ives james john "
    "johns joseph jude julian katharine kilda kitts laurent lawrence lazare leonard "
    "leonards louis lucia luke lukes malo margaret margarets mark marks martin "
    "martins mary marys matthew mawes michael michaels moritz neots nicholas "
    "osyth pancras patrick paul pauls peter peters petersburg philip pierre regis "
    "stephen thomas tropez vincent".split()
)
_STREET = r"(?:st|street|av|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|pl|place)"
_HIGHWAY = r"(?-i:I|US|SR|M|A|CA)[ -]?\d{1,4}|(?:route|rte|rt|hwy|highway)\.? \d{1,4}"


def _follows_street_name(match: Match) -> bool:
    previous = get_previous_word(match)
    return bool(previous) and previous.lower() not in COMMON_WORDS


def _is_saint_name(word: str) -> bool:
    return word.lower().partition("'")[0] in _SAINTS or (is_name(word) and "'" in word)


def _expand_st(match: Match) -> str:
    previous, following = get_previous_word(match), get_next_word(match)
    if re.fullmatch(r"\d+(?:st|nd|rd|th)", previous, re.IGNORECASE):
        is_saint = False
    elif previous.islower() and not match[0].islower():
        is_saint = is_name(following) and following.lower() not in PLACE_NOUNS
    else:
        is_saint = _is_saint_name(following) or (
            following.isalpha()
            and following.lower() not in COMMON_WORDS
            and not _follows_street_name(match)
        )
    return "saint " if is_saint else f"street{get_final_period(match)}"


def _expand_dr(match: Match) -> str:
    previous, following = get_previous_word(match), get_next_word(match)
    precedes_name = (
        following[:1].isalpha()
        and (following.lower() not in COMMON_WORDS | PLACE_NOUNS or len(following) == 1)
        and (following[0].isupper() or match[0].islower())
    )
    opens_sentence = is_preceded_by(match, r"(?:^|[.!?:] )[\w']+ ")
    follows_name = _follows_street_name(match) and not previous.islower()
    if precedes_name and (not follows_name or (opens_sentence and len(following) > 2)):
        return "doctor "
    if not follows_name and not (match[0].islower() and _follows_street_name(match)):
        return f"doctor{get_final_period(match)}"
    return f"drive{get_final_period(match)}"


def _spell_numbered_street(match: Match) -> str:
    """New York's "9 Av" is Ninth Avenue, but "10 St James's Square" is a house number."""
    is_saint = match[2].lower() == "st" and _is_saint_name(match[3] or "")
    if is_saint or follows_label(match):
        return match[0]
    return f"{match[1]}th {match[0][len(match[1]) + 1 :]}"


def _spell_house_number(match: Match) -> str:
    number = int(match[0])
    return spell_year(number) if number >= 1100 and not follows_label(match) else match[0]


def _expand_state(match: Match) -> str:
    code, zip_code = match["state"], match["zip"]
    if not zip_code:
        is_state = code not in _AMBIGUOUS_STATES and match["comma"]
        return f", {_STATES[code]}" if is_state else match[0]
    return f", {_STATES[code]}, {', '.join(map(spell_digits, zip_code.split('-')))} "


def _spell_postcode(match: Match) -> str:
    parts = (" ".join(re.findall(r"[A-Z]|\d+", part)) for part in match[0].split())
    # The underscores keep "1 A" or "4 L" from being read as a quantity.
    return ", ".join(re.sub(r"(?<=\d) ", "_", part) for part in parts)


def _spell_highway(match: Match) -> str:
    """Route 405 is "four oh five". After a space, "I" and "US" may be pronouns."""
    if (
        " " in match[0]
        and match[1] != "SR"
        and not is_preceded_by(match, r"\b(?:on|to|use) ")
    ):
        return match[0]
    number = match[2]
    if len(number) == 3 and not number.endswith("00"):
        rest = spell_digits(number[1:]) if number[1] == "0" else number[1:]
        number = f"{spell_digits(number[0])} {rest}"
    return f"{' '.join(match[1])} {number}"


def _expand_direction(match: Match) -> str:
    return f" {_DIRECTIONS[match['direction']]} "


def _expand_suffix(match: Match) -> str:
    key = match[1].lower()
    return (_SUFFIXES.get(key) or _SUFFIXES_AFTER_NAME[key]) + get_final_period(match)


def _expand_suffix_after_name(match: Match) -> str:
    previous = get_previous_word(match)
    has_name = is_name(previous) or re.fullmatch(r"\d+(?:st|nd|rd|th)", previous)
    return _expand_suffix(match) if has_name and match[1].istitle() else match[0]


_COMPASS = r"(?P<direction>(?-i:[NS][EW]?|[EW]))"
_NAME = r"(?-i:[A-Z])[\w']*"

# These precede the `range` and `measure` rules, which would match parts of a code.
POSTAL_RULES = (
    Rule(
        rf"(?<=[a-z])(?P<comma>,)? (?P<state>(?-i:{join_alternatives(_STATES)}))"
        r"(?: (?P<zip>\d{5}(?:-\d{4})?)\b|(?=[.,;]| \.|$| (?-i:[a-z])))",
        _expand_state,
    ),
    Rule(r"\b(?-i:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2})\b(?<!PM)", _spell_postcode),
)

RULES = (
    Rule(rf"\b\d{{4}}(?= (?:{_NAME}\.? ){{1,3}}{_STREET}\b)", _spell_house_number),
    Rule(r"\b(\d{1,3}) (st|av|ave|avs|sts)\b(?=\.? ?([\w']+)|)", _spell_numbered_street),
    Rule(
        rf"(?<![\w'/-]){_COMPASS}\.?(?= (?:\d+(?:st|nd|rd|th)|{_NAME}(?: {_NAME})?) "
        rf"(?:{_STREET}|pkwy|hwy)\b)",
        lambda match: (
            match[0]
            if follows_label(match)
            or is_preceded_by(match, rf"\b(?:{_STREET}|the|{_NAME}n) ")
            else _expand_direction(match)
        ),
    ),
    Rule(
        rf"\b({_HIGHWAY}|(?<=\w ){_STREET}\.?) {_COMPASS}(?![\w'-])(?! trains?\b)",
        lambda match: (
            match[0]
            if re.fullmatch(r"av(?:e|enue)?\.?", match[1], re.IGNORECASE)
            and len(match["direction"]) == 1
            and not _follows_street_name(match)
            else match[1].rstrip(".") + _expand_direction(match)
        ),
    ),
    Rule(r"\b(?-i:(I|US|SR))[ -](\d{1,3})\b(?![.,]\d)", _spell_highway),
    Rule(
        r"\b(?P<direction>(?-i:[NS][EW]))\b",
        lambda match: (
            _expand_direction(match)
            if is_preceded_by(match, r"\b(?:winds?|heading|moving):? ")
            or is_followed_by(match, r" (?:corner|side|entrance|exit|winds?)\b")
            else match[0]
        ),
    ),
    Rule(
        r"\b(?P<direction>(?-i:[NSEW]B))\b",
        lambda match: (
            _expand_direction(match)
            if match[0] != "NB"
            or is_preceded_by(match, r"\w ")
            or is_followed_by(match, rf" (?:{_HIGHWAY}|lanes?|traffic)\b")
            else match[0]
        ),
    ),
    Rule(
        rf"\b({join_alternatives(_PREFIXES_BEFORE_NUMBER)})\.? #?(?=\d)",
        lambda match: f"{_PREFIXES_BEFORE_NUMBER[match[1].lower()]} ",
    ),
    Rule(
        rf"(?<![\w'])({join_alternatives(_SUFFIXES_AFTER_NAME)})\b\.?",
        _expand_suffix_after_name,
    ),
    Rule(
        rf"(?<![\w'])(?<!\d )((?-i:Mt|Ft|Pt|MT))\b\.? ?(?={_NAME})",
        lambda match: f"{_PREFIXES_BEFORE_NAME[match[1].lower()].title()} ",
    ),
    Rule(r"(?<![\w'])st\b\.?", _expand_st),
    Rule(r"(?<![\w'])dr\b\.?", _expand_dr),
    Rule(
        rf"(?<![\w'])({join_alternatives(_SUFFIXES)})\b(?! (?:ft|feet|foot|mi|km|m)\b)\.?",
        _expand_suffix,
    ),
)
