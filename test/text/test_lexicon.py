import pytest

from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.lexicon import Lexicon
from espnet_lombard.utils.errors import InputError


@pytest.mark.parametrize(
    "lines, text, expected",
    [
        ("Alnwick annick  # Northumberland", "To Alnwick", "to annick."),
        ("Ynys Wen\tunnis wen", "To YNYS\nWen", "to unnis wen."),
        ("Ynys Wen   unnis wen\nWen win", "Ynys Wen and Wen", "unnis wen and win."),
        ("Ynys Wen /ˈʌ n ɪ s w ˈɛ n/ # Wales", "To Ynys Wen", "to ynyswen."),
        ("LNER London North Eastern", "By LNER", "by london north eastern."),
        ("M&S marks", "At <b>M&amp;S</b>", "at marks."),
    ],
)
def test_lexicon_reads_comments_and_phrases(tmp_path, lines, text, expected):
    (tmp_path / "lexicon").write_text(lines, encoding="utf-8")
    (sentence,) = Frontend(lexicon=Lexicon.load(tmp_path / "lexicon"))(text)
    assert sentence.text == expected


def test_lexicon_rejects_phrase_without_column_separator(tmp_path):
    (tmp_path / "lexicon").write_text("Ynys Wen unnis wen")
    with pytest.raises(InputError, match="lexicon:1: .*one tab"):
        Lexicon.load(tmp_path / "lexicon")


def test_lexicon_applies_respelling_and_phonemes(tmp_path):
    path = tmp_path / "lexicon"
    lines = "\ufeff# Wales\r\nYstrad  ustrad\r\n\r\nRHYL\t/ɹ ˈɪ l/\r\n"
    path.write_text(lines, encoding="utf-8", newline="")
    (sentence,) = Frontend(lexicon=Lexicon.load(path))("YSTRAD to Rhyl")
    assert sentence.text == "ustrad to rhyl."
    assert sentence.tokens[-4:] == ("ɹ", "ˈɪ", "l", ".")


@pytest.mark.parametrize("lines", ["Rhyl", "Rhyl = rill", "Rhyl rill\nrhyl rile"])
def test_lexicon_names_invalid_line(tmp_path, lines):
    (tmp_path / "lexicon").write_text(lines)
    with pytest.raises(InputError, match=r"lexicon:\d"):
        Lexicon.load(tmp_path / "lexicon")


def test_lexicon_distinguishes_accents_in_german():
    frontend = Frontend.from_settings(VoiceSettings(language="de"), {"Köln": "kölln"})
    assert frontend("Köln Koln")[0].text == "kölln koln."


def test_lexicon_distinguishes_turkish_dotless_i():
    assert Lexicon({"kır": "kar"}, "tr").respell_text("kır kir") == "kar kir"
