import pytest

from espnet_lombard import InputError
from espnet_lombard.text.frontend import Frontend


def read_spoken(text):
    return " ".join(sentence.text for sentence in Frontend()(text))


@pytest.mark.parametrize(
    "kind, content, expected",
    [
        ('"characters"', "ka1", "K A one."),
        ('"digits"', "1008", "one zero zero eight."),
        ('"cardinal"', "1,984", "one thousand nine hundred and eighty four."),
        ('"ordinal"', "3", "third."),
        ('"telephone"', "555-01", "five five five, zero one."),
        ('"date" format="dmy"', "3/4/2025", "april third twenty twenty five."),
    ],
)
def test_frontend_obeys_say_as(kind, content, expected):
    assert read_spoken(f"<say-as interpret-as={kind}>{content}</say-as>") == expected


def test_frontend_keeps_styles_on_their_words_through_normalization():
    (sentence,) = Frontend()(
        '<?xml version="1.0"?><speak xmlns="http://www.w3.org/2001/10/synthesis">Walk '
        '<emphasis>25</emphasis> km &amp; <prosody rate="50%">then rest</prosody>.</speak>'
    )
    assert sentence.text == "walk twenty five kilometres and then rest."
    assert [style.emphasis for style in sentence.word_styles] == [0, 1, 1, 0, 0, 0, 0]
    assert [style.rate for style in sentence.word_styles] == [1, 1, 1, 1, 1, 0.5, 0.5]


def test_frontend_obeys_phoneme_and_sub():
    (sentence,) = Frontend()(
        '<phoneme ph="ˈrɛdɪŋ">Reading</phoneme> <sub alias="west">W</sub>'
    )
    assert sentence.text == "reading west."
    assert sentence.tokens[1:6] == ("ɹ", "ˈɛ", "d", "ɪ", "ŋ")


@pytest.mark.parametrize(
    "text, cause",
    [
        ('<speak><audio src="file:///etc/passwd"/>Go</speak>', "<audio> is not supported"),
        ('<prosody pitch="high">Go</prosody>', "pitch of <prosody>"),
        ('<!DOCTYPE speak [<!ENTITY a "b">]><speak>&a;</speak>', "DTD"),
        ("<speak>Go", "not well-formed"),
        ('Go<break time="11s"/>', "up to 10s"),
        ("Go" + '<break time="9s"/>' * 20, "120 s in all"),
        ('<prosody rate="1%">Go</prosody>', "from 40% to 250%"),
        ('<say-as interpret-as="date">13/13/2020</say-as>', "not a date"),
        ("<speak><break/></speak>", "no words"),
        ("<emphasis>" * 30 + "Go" + "</emphasis>" * 30, "nested"),
    ],
)
def test_frontend_refuses_unsupported_ssml(text, cause):
    with pytest.raises(InputError, match=cause):
        Frontend()(text)
