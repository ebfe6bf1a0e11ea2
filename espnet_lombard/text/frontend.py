"""The text front end: from text to tokenized sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Protocol, Self

from espnet_lombard.text.espnet_tokenizer import EspnetTokenizer
from espnet_lombard.text.foreign import is_english
from espnet_lombard.text.lexicon import Lexicon
from espnet_lombard.text.phonemes import phonemize_clause, split_by_word
from espnet_lombard.text.rivals import list_rivals
from espnet_lombard.text.sentence import PAUSE_TOKENS, WORD_BOUNDARY, Sentence, WordStyle
from espnet_lombard.text.spoken_form import (
    clean_text,
    split_spoken_sentences,
    split_spoken_words,
    validate_length,
)
from espnet_lombard.text.ssml import is_ssml, parse_ssml
from espnet_lombard.text.styled_text import build_sentences
from espnet_lombard.utils.errors import InputError, collect_errors

type LexiconSource = str | Path | Mapping[str, str] | None


class FrontendSettings(Protocol):
    """The part of `VoiceSettings` that configures a front end."""

    @property
    def language(self) -> str:
        """An espeak-ng language or accent."""

    @property
    def espnet_tokens(self) -> dict[str, Any] | None:
        """The fields of an `EspnetTokenizer`, or None for espeak-ng."""


def split_clauses(spoken: str) -> Iterator[tuple[list[str], str]]:
    """Yield the words and the final punctuation mark of each clause of a spoken form."""
    for clause, mark in re.findall(r"([^,.?!]+)([,.?!])", spoken):
        yield clause.split(), mark


class Frontend:
    """Normalizes and tokenizes text.

    By default, a sentence is a pause token, then each word's phonemes and a pause token.

    Args:
        language: An espeak-ng language or accent.
        lexicon: Corrections to the pronunciation.
        espnet_tokenizer: If given, it tokenizes the spoken form instead of espeak-ng.
    """

    def __init__(
        self,
        language: str = "en-us",
        lexicon: Lexicon | None = None,
        espnet_tokenizer: EspnetTokenizer | None = None,
    ) -> None:
        self.language = language
        self.lexicon = lexicon or Lexicon()
        self.espnet_tokenizer = espnet_tokenizer
        self._rival_phrases: dict[str, Sentence] = {}

    @classmethod
    def from_settings(
        cls, settings: FrontendSettings, lexicon: LexiconSource = None
    ) -> Self:
        """Create the front end of a voice. `lexicon` is a file or its entries."""
        if isinstance(lexicon, str | Path):
            entries = Lexicon.load(Path(lexicon), settings.language)
        else:
            entries = Lexicon(lexicon, settings.language)
        conf = settings.espnet_tokens
        return cls(
            settings.language, entries, EspnetTokenizer.parse(conf) if conf else None
        )

    def __call__(self, text: str) -> list[Sentence]:
        """Split `text` into tokenized sentences."""
        if is_ssml(text):
            validate_length(text)
            return build_sentences(
                parse_ssml(text), self._normalize_text, self._tokenize_sentence
            )
        return list(map(self._tokenize_sentence, self._normalize_text(text)))

    def tokenize_utterance(self, text: str) -> Sentence:
        """Tokenize the whole of `text` as one utterance, as a recording has it."""
        return self._tokenize_sentence(" ".join(self._normalize_text(text)))

    def build_rivals(self, sentence: Sentence) -> list[tuple[int, Sentence]]:
        """Return the index of a confusable word and `sentence` with each of its rivals."""
        rivals = []
        for index, word in enumerate(sentence.words if is_english(self.language) else ()):
            for rival in list_rivals(word):
                if rival and rival not in self._rival_phrases:
                    self._rival_phrases[rival] = self._tokenize_sentence(f"{rival}.")
                phrase = self._rival_phrases.get(rival)
                rivals.append((index, sentence.replace_word(index, phrase)))
        return rivals

    def find_errors(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Return the error message for each id whose text cannot be tokenized."""
        failures: dict[str, str] = {}
        for key, text in texts.items():
            with collect_errors(failures, key):
                self(text)
        return failures

    def find_skipped_symbols(self, text: str) -> tuple[str, ...]:
        """Return the decorative symbols of `text`, which are not spoken."""
        return clean_text(text, self.language, self.lexicon.respell_text)[1]

    def _normalize_text(self, text: str) -> list[str]:
        return split_spoken_sentences(text, self.language, self.lexicon.respell_text)

    def _tokenize_sentence(
        self, spoken: str, styles: tuple[WordStyle, ...] = ()
    ) -> Sentence:
        if self.espnet_tokenizer:
            tokens, by_word = [], _tokenize_with_espnet(spoken, self.espnet_tokenizer)
        else:
            tokens, by_word = [WORD_BOUNDARY], _tokenize_with_espeak(spoken, self.language)
        word_indices = [0] * len(tokens)
        pairs = zip(split_spoken_words(spoken), by_word, strict=True)
        for index, (word, word_tokens) in enumerate(pairs):
            phonemes = (styles and styles[index].phonemes) or self.lexicon.phonemes.get(
                word
            )
            if phonemes:
                pauses = list(takewhile(PAUSE_TOKENS.__contains__, reversed(word_tokens)))
                word_tokens = [*phonemes, *reversed(pauses)]
            tokens += word_tokens
            word_indices += [index] * len(word_tokens)
        return Sentence(spoken, tuple(tokens), tuple(word_indices), styles)


def _tokenize_with_espeak(spoken: str, language: str) -> list[list[str]]:
    by_word = []
    for words, mark in split_clauses(spoken):
        by_word += [[*each, WORD_BOUNDARY] for each in phonemize_clause(words, language)]
        by_word[-1][-1] = mark
    _validate_word_tokens(spoken, by_word)
    return by_word


def _tokenize_with_espnet(spoken: str, tokenizer: EspnetTokenizer) -> list[list[str]]:
    # A g2p reads a single "A" as the article.
    spoken = re.sub(r"\bA\b", "ay", spoken)
    isolated = [tokenizer(word) for word in spoken.split()]
    _validate_word_tokens(spoken, isolated)
    return split_by_word(tokenizer(spoken), isolated)


def _validate_word_tokens(spoken: str, by_word: Sequence[Sequence[str]]) -> None:
    """A g2p silently drops a word in a script that it does not support."""
    for word, tokens in zip(split_spoken_words(spoken), by_word, strict=True):
        if all(token in PAUSE_TOKENS for token in tokens):
            raise InputError(f"the voice cannot say '{word}'")
