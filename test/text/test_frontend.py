import re

import pytest

from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.text.error_rates import compute_error_rates
from espnet_lombard.text.foreign import compose_characters
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.lexicon import Lexicon
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.utils.errors import InputError


@pytest.mark.parametrize(
    "text, expected",
    [
        ("The doors close automatically.", "kloʊz"),
        ("The shop will now close.", "kloʊz"),
        ("Gates close at ten.", "kloʊz"),
        ("The road is about to close.", "kloʊz"),
        ("Do not stand close to the edge.", "kloʊs"),
        ("Keep children close.", "kloʊs"),
        ("Toilets close to the exit are shut.", "kloʊs"),
        ("Do not use the lift.", "juːz"),
        ("Passengers for Leeds use platform two.", "juːz"),
        ("Use stairs.", "juːz"),
        ("The lift is out of use.", "juːs"),
        ("For emergency use only.", "juːs"),
        ("Use of phones is banned.", "juːs"),
        ("Live departures are shown here.", "laɪv"),
        ("Do not touch the live rail.", "laɪv"),
        ("If you live nearby, walk.", "lɪv"),
        ("Seat belts save lives.", "laɪvz"),
        ("Present your ticket.", "pɹɪzɛnt"),
        ("Staff are present at all times.", "pɹɛzənt"),
        ("There are no trains at present.", "pɹɛzənt"),
        ("Please read the safety sounddevice.", "ɹiːd"),
        ("Your sounddevice was not read.", "ɹɛd"),
        ("High winds are expected.", "wɪndz"),
        ("Wind up your windows.", "waɪnd"),
        ("We record all calls.", "ɹᵻkɔːɹd"),
        ("Keep a record.", "ɹɛkɚd"),
        ("Staff may refuse entry.", "ɹᵻfjuːz"),
        ("Refuse collection is on Monday.", "ɹɛfjuːs"),
        ("Please excuse the delay.", "ɛkskjuːz"),
        ("These stairs lead to the exit.", "liːd"),
        ("Reading lights are above you.", "ɹiːdɪŋ"),
    ],
)
def test_frontend_pronounces_heteronym_by_part_of_speech(text, expected):
    (sentence,) = Frontend()(text)
    assert expected in re.split("[|,.]", re.sub("[ˈˌ]", "", "".join(sentence.tokens)))


def test_frontend_removes_markup_and_decoration_in_other_languages():
    sentences = Frontend("de")("<b>Gleis</b> 30\n5 Minuten 🙂")
    assert [sentence.text for sentence in sentences] == ["gleis dreißig, fünf minuten."]


@pytest.mark.parametrize(
    "typeset_text",
    ["“Don’t” stop — the café is open.", "DON'T STOP - THE CAFÉ IS OPEN."],
)
def test_frontend_ignores_typography_and_case(typeset_text):
    assert Frontend()(typeset_text) == Frontend()("Don't stop - the cafe is open.")


def test_frontend_splits_long_text_without_losing_words():
    sentences = Frontend()("Is it late? Yes. " + "the train is late and " * 80 + "so on")
    assert [s.text for s in sentences[:2]] == ["is it late?", "yes."]
    assert max(len(s.text) for s in sentences) <= 161
    assert sum(len(s.words) for s in sentences) == 406


def test_frontend_assigns_each_token_to_its_word():
    (sentence,) = Frontend()("Get out of the way, now.")
    assert sentence.word_indices_with_eos == sorted(sentence.word_indices_with_eos)
    assert set(sentence.word_indices_with_eos) == set(range(6))
    assert sentence.word_indices_with_eos[sentence.tokens.index("w")] == 4


def test_map_to_token_list_substitutes_or_rejects_token():
    (sentence,) = Frontend(lexicon=Lexicon({"loch": "/l x/"}))("loch")
    assert map_to_token_list(sentence, "|.lk").tokens == ("|", "l", "k", ".")
    with pytest.raises(InputError, match="no token 'x' for 'loch'"):
        map_to_token_list(sentence, "|.l")


@pytest.mark.parametrize(
    "language, text, spoken",
    [
        ("de", "Gleis 9: Zug nach Ko\u0308ln!", ["gleis neun, zug nach köln!"]),
        ("fr-fr", "L’accès est fermé. Voie 2", ["l'accès est fermé.", "voie deux."]),
        ("ru", "Поезд в Москву", ["поезд в москву."]),
        ("hi", "गाड़ी आ रही है।", ["गाड़ी आ रही है."]),
    ],
)
def test_frontend_keeps_letters_of_other_languages(language, text, spoken):
    sentences = Frontend.from_settings(VoiceSettings(language=language))(text)
    assert [sentence.text for sentence in sentences] == [
        compose_characters(each) for each in spoken
    ]
    assert all(set(s.word_indices) == set(range(len(s.words))) for s in sentences)
    assert compute_error_rates(text, " ".join(spoken), language) == (0, 0)


@pytest.mark.parametrize(
    "text, cause", [("um 18:05", "write '18:05' out"), ("4 €", "cannot say")]
)
def test_frontend_rejects_ambiguous_notation_in_other_languages(text, cause):
    with pytest.raises(InputError, match=cause):
        Frontend("de")(text)


def test_frontend_splits_espnet_tokens_into_words():
    tokens = {"token_type": "phn", "g2p": "espeak_ng_english_us_vits"}
    frontend = Frontend.from_settings(VoiceSettings(espnet_tokens=tokens))
    (sentence,) = frontend("Get out of the way, now.")
    assert list(sentence.tokens) == frontend.espnet_tokenizer(sentence.text)
    assert sentence.word_indices[sentence.tokens.index("w")] == 4
