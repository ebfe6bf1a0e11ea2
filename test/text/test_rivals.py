import pytest

from espnet_lombard.text.frontend import Frontend


def list_rival_texts(text, language="en-us"):
    frontend = Frontend(language)
    return [rival.text.rstrip(".") for _, rival in frontend.build_rivals(*frontend(text))]


@pytest.mark.parametrize(
    "text, rival",
    [
        ("Wait 15 minutes.", "wait fifty minutes"),
        ("Gate B.", "gate D"),
        ("Board now.", "board not"),
        ("Never run.", "run"),
        ("It can open.", "it can not open"),
    ],
)
def test_build_rivals_substitutes_confusable_word(text, rival):
    assert rival in list_rival_texts(text)


def test_build_rivals_is_empty_for_other_words_and_languages():
    assert not list_rival_texts("Mind the gap.") and not list_rival_texts("no", "es")
