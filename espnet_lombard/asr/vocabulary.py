"""Conversion between sentences and the token ids of an ASR model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from espnet2.text.token_id_converter import TokenIDConverter

from espnet_lombard.text.phonemes import remove_stress
from espnet_lombard.text.sentence import PAUSE_TOKENS, Sentence
from espnet_lombard.utils.errors import InputError

# A vocabulary with this many letters of each case was trained on cased text.
_MIN_CASED_LETTERS = 20


@dataclass(frozen=True)
class ASRTarget:
    """A reference.

    Attributes:
        words: Its words.
        ids: Its token ids.
        word_indices: The index of the word of each id.
        unknown_tokens: The tokens that `ids` omits.
        rivals: A word's index, and the ids of the reference with a rival in its position.
    """

    words: tuple[str, ...]
    ids: list[int]
    word_indices: list[int]
    unknown_tokens: tuple[str, ...]
    rivals: tuple[tuple[int, list[int]], ...] = ()


def extract_phonemes(sentence: Sentence) -> list[tuple[str, int]]:
    """Return each phoneme of `sentence` without stress, and the index of its word."""
    pairs = zip(sentence.tokens, sentence.word_indices, strict=True)
    return [(remove_stress(token), i) for token, i in pairs if token not in PAUSE_TOKENS]


class Vocabulary:
    """The phonemes of a voice. Ids cannot be converted back to text."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self._converter = TokenIDConverter(config["token_list"])

    def encode_sentence(
        self, sentence: Sentence, rivals: Iterable[tuple[int, Sentence]] = ()
    ) -> ASRTarget:
        """Convert `sentence` to ids, or raise an InputError if most tokens are unknown.

        Args:
            sentence: The reference.
            rivals: The result of `Frontend.build_rivals`.
        """
        ids, word_indices, unknown_tokens = [], [], []
        for token, index in self._tokenize_sentence(sentence):
            if token in self._converter.token2id:
                ids.append(self._converter.token2id[token])
                word_indices.append(index)
            else:
                unknown_tokens.append(token)
        if len(unknown_tokens) >= len(ids):
            raise InputError(f"the ASR model has no tokens for '{sentence.text}'")
        token2id = self._converter.token2id
        encoded = (
            (
                index,
                [token2id[t] for t, _ in self._tokenize_sentence(rival) if t in token2id],
            )
            for index, rival in rivals
        )
        return ASRTarget(
            tuple(sentence.words),
            ids,
            word_indices,
            tuple(dict.fromkeys(unknown_tokens)),
            tuple(pair for pair in encoded if pair[1] and pair[1] != ids),
        )

    def _tokenize_sentence(self, sentence: Sentence) -> Iterable[tuple[str, int]]:
        return extract_phonemes(sentence)


class GraphemeVocabulary(Vocabulary):
    """Characters or sentencepiece units."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        from espnet2.text.char_tokenizer import CharTokenizer
        from espnet2.text.sentencepiece_tokenizer import SentencepiecesTokenizer

        super().__init__(config)
        is_bpe, tokens = config["token_type"] == "bpe", self._converter.token_list
        self._tokenizer = (
            SentencepiecesTokenizer(config["bpemodel"]) if is_bpe else CharTokenizer()
        )
        self._separator = ["<space>"] if not is_bpe and "<space>" in tokens else []
        # wav2vec2 emits a separator after the last word too. ESPnet's models do not.
        is_huggingface = config.get("frontend") == "huggingface"
        self._has_final_separator = is_huggingface and not config.get("encoder")
        letters = "".join(token for token in tokens if not _is_special_token(token))
        # ESPnet does not fold case, so a mismatch would turn every word into <unk>.
        counts = [sum(map(is_case, letters)) for is_case in (str.isupper, str.islower)]
        self._convert_case = str.upper if counts[0] > counts[1] else str.lower
        self._is_cased = min(counts) >= _MIN_CASED_LETTERS and counts[1] >= counts[0]
        self._marks = {mark for mark in ",.?!" if mark in tokens}

    def decode_ids(self, ids: Sequence[int]) -> str:
        """Convert token ids to lowercase text."""
        tokens = self._converter.ids2tokens(ids)
        tokens = [
            each for each in tokens if each == "<space>" or not _is_special_token(each)
        ]
        return " ".join(self._tokenizer.tokens2text(tokens).lower().split())

    def _tokenize_sentence(self, sentence: Sentence) -> Iterable[tuple[str, int]]:
        words = sentence.text.split()
        for index, word in enumerate(words):
            if not self._is_cased:
                word = self._convert_case(word)
            elif index == 0 or re.match(r"i\b", word) or words[index - 1][-1] in ".?!":
                word = word[0].upper() + word[1:]
            # A period is also a token of some models that never end a sentence with one.
            if not (word[-1] in self._marks and "," in self._marks):
                word = word.rstrip(",.?!")
            tokens = self._tokenizer.text2tokens(word)
            if index < len(words) - 1 or self._has_final_separator:
                tokens += self._separator
            yield from ((token, index) for token in tokens)


def _is_special_token(token: str) -> bool:
    return token.startswith("<") and token.endswith(">")
