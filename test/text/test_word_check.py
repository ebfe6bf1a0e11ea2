import pytest

from espnet_lombard.text.word_check import mark_content_words, match_transcript


@pytest.mark.parametrize(
    "hypothesis, expected",
    [
        ("do not go to the platform for", ()),
        ("do not go to the plat form 4", ()),
        ("do now go to the platform four", ("not",)),
        ("do not go to the platform fourteen", ("four",)),
    ],
)
def test_match_transcript_finds_missed_content_words(hypothesis, expected):
    words = "do not go to the platform four".split()
    is_recognized = match_transcript(words, hypothesis, "en-us")
    triples = zip(words, is_recognized, mark_content_words(words, "en-us"), strict=True)
    assert (
        tuple(word for word, found, counts in triples if counts and not found) == expected
    )
