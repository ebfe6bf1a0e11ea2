from string import ascii_letters, ascii_uppercase

import pytest

from espnet_lombard.asr.vocabulary import GraphemeVocabulary
from espnet_lombard.text.frontend import Frontend


@pytest.mark.parametrize(
    "symbols, expected",
    [
        (ascii_letters + ",.?", "Wait, I said. Is it gate B?"),
        (ascii_letters, "Wait I said Is it gate B"),
        (ascii_uppercase + ".", "WAIT I SAID IS IT GATE B"),
    ],
)
def test_encode_sentence_matches_case_and_punctuation_of_model(symbols, expected):
    tokens = ["<blank>", "<unk>", "<space>", *symbols]
    vocabulary = GraphemeVocabulary({"token_list": tokens, "token_type": "char"})
    sentence = Frontend().tokenize_utterance("Wait, I said. Is it gate B?")
    ids = vocabulary.encode_sentence(sentence).ids
    assert "".join(tokens[index] for index in ids).replace("<space>", " ") == expected
