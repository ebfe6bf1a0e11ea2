import json
import re
from pathlib import Path

import pytest

from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.spoken_form import split_spoken_sentences
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.settings import read_yaml

TABLE_DIRECTORY = Path(__file__).parent / "examples"
EXAMPLES = [
    pytest.param(written, spoken, id=f"{path.stem}-{index}")
    for path in sorted(TABLE_DIRECTORY.glob("*.yaml"))
    for index, (written, spoken) in enumerate(read_yaml(path).items())
]
MEANINGS = json.loads((TABLE_DIRECTORY / "meanings.json").read_text("utf-8"))


@pytest.mark.parametrize("written, expected", EXAMPLES)
def test_normalizer_matches_example(written, expected):
    assert " ".join(split_spoken_sentences(written)) == expected


@pytest.mark.parametrize("case", MEANINGS, ids=lambda case: case["text"])
def test_frontend_preserves_meaning(case):
    sentences = Frontend()(case["text"])
    if case["kind"] == "heteronym":
        output = " ".join(" ".join(sentence.tokens) for sentence in sentences)
    else:
        output = " ".join(sentence.text for sentence in sentences).lower()
    assert re.search(case["match"], output) and not re.search(case["never"], output)


@pytest.mark.parametrize(
    "text", ["John F. Kennedy", "Take King Jr. Blvd north", "The Elm St. Bridge is shut"]
)
def test_normalizer_keeps_abbreviated_name_in_one_sentence(text):
    assert len(split_spoken_sentences(text)) == 1


@pytest.mark.parametrize("text", ["🚫 Smoking", "Lift ❌", "Gate \ufffd", "®"])
def test_normalizer_rejects_symbol_that_may_carry_meaning(text):
    with pytest.raises(InputError):
        split_spoken_sentences(text)


@pytest.mark.parametrize(
    "written, spoken",
    [
        (
            "The 18:00 to Liverpool St. leaves platform 9A at 10:05",
            "the eighteen hundred to liverpool street leaves platform nine A "
            "at ten oh five.",
        ),
        ("coaches 3-5", "coaches three to five."),
        ("£4.50", "four pounds fifty."),
        ("1st", "first."),
        ("BBC", "B B C."),
        ("St. Pancras", "saint pancras."),
        ("Doors close at 7:30 pm.", "doors close at seven thirty P M."),
        ("Flight BA2490, gate 12", "flight B A two four nine oh, gate twelve."),
        ("It is -3°C", "it is minus three degrees celsius."),
        ("Closed on 25 December", "closed on the twenty fifth of december."),
        ("Dr. Lee, call 999!", "doctor lee, call nine nine nine!"),
        ("Go.", "go."),
        ("The 12.45 to Leeds", "the twelve forty five to leeds."),
        ("Set at 1.25 litres", "set at one point two five litres."),
        ("25/12/2026", "the twenty fifth of december twenty twenty six."),
        ("12/25/2026", "the twenty fifth of december twenty twenty six."),
        ("03/04/2027", "oh three, oh four, twenty twenty seven."),
        ("Mon-Fri, Sat & Sun", "monday to friday, saturday and sunday."),
        ("We sat 3 hours in the Sun", "we sat three hours in the sun."),
        ("Enjoy the sun, Mon-Wed", "enjoy the sun, monday to wednesday."),
        ("Mr James V. Lee, 5 t-shirts", "mister james V lee, five T shirts."),
        ("Paging Dr. J. R. Lee", "paging doctor J R lee."),
        ("C'mon, SEE RAIL.ORG", "c'mon, see rail dot org."),
        ("£2/day", "two pounds per day."),
        ("+44 20 7946", "plus four four, two oh, seven nine four six."),
        ("See https://www.rail.org/help.", "see W W W dot rail dot org slash help."),
        ("Flight LH 441, ext. 402", "flight L H four four one, extension four oh two."),
        ("George V Dock, World War II", "george the fifth dock, world war two."),
        ("Keep 2 m from seat 5M", "keep two metres from seat five M."),
        ("It is 10 min. late", "it is ten minutes late."),
        ("Groups < 12", "groups less than twelve."),
    ],
)
def test_normalizer_matches_basic_example(written, spoken):
    assert split_spoken_sentences(written) == [spoken]


@pytest.mark.parametrize("text", ["", "...", "🙂", "Gate 出口", "Привет", "a" * 100_001])
def test_normalizer_rejects_unspeakable_text(text):
    with pytest.raises(InputError):
        split_spoken_sentences(text)
