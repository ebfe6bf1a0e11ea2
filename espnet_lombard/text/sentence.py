"""A sentence as the acoustic model takes it: words and their tokens."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from espnet_lombard.text.spoken_form import split_spoken_words

WORD_BOUNDARY = "|"
BOUNDARY_TOKENS = (WORD_BOUNDARY, "<space>")
# Tokens of silence, whose duration may be zero.
PAUSE_TOKENS = (*BOUNDARY_TOKENS, ",", ".", "?", "!", "pau")
SENTENCE_TABLES = ("spoken", "tokens", "token_words")


@dataclass(frozen=True)
class WordStyle:
    """What SSML asks of a word.

    Attributes:
        rate: Factor on the speaking rate.
        emphasis: 1 is moderate emphasis, and -1 is reduced.
        phonemes: Replaces its pronunciation, unless it is empty.
    """

    rate: float = 1.0
    emphasis: float = 0.0
    phonemes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sentence:
    """A tokenized sentence.

    Attributes:
        text: The spoken form.
        tokens: Its phonemes or characters, and pauses.
        word_indices: The index of the word of each token.
        word_styles: The style of each word; empty without SSML.
        pause_before: The silence before it in seconds; None is the usual pause.
        pause_after: The silence after it, if it ends its text.
    """

    text: str
    tokens: tuple[str, ...]
    word_indices: tuple[int, ...]
    word_styles: tuple[WordStyle, ...] = ()
    pause_before: float | None = None
    pause_after: float = 0.0

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> Self:
        """Parse an utterance's values of the SENTENCE_TABLES."""
        text, tokens, indices = (row[name] for name in SENTENCE_TABLES)
        return cls(text, tuple(tokens.split()), tuple(map(int, indices.split())))

    def to_row(self) -> dict[str, str]:
        """Return the values of the SENTENCE_TABLES."""
        values = self.text, " ".join(self.tokens), " ".join(map(str, self.word_indices))
        return dict(zip(SENTENCE_TABLES, values, strict=True))

    def replace_word(self, index: int, phrase: Self | None) -> Self:
        """Return a copy without pause tokens, with `phrase` for the word `index`."""
        inserted = phrase._split_into_words() if phrase else []
        pairs = self._split_into_words()
        pairs[index : index + 1] = inserted
        words = self.text.split()
        mark = words[index].removeprefix(self.words[index])
        words[index : index + 1] = (" ".join(phrase.words) + mark).split() if phrase else []
        return type(self)(
            " ".join(words),
            tuple(token for _, tokens in pairs for token in tokens),
            tuple(i for i, (_, tokens) in enumerate(pairs) for _ in tokens),
        )

    def _split_into_words(self) -> list[tuple[str, list[str]]]:
        pairs: list[tuple[str, list[str]]] = [(word, []) for word in self.words]
        for token, index in zip(self.tokens, self.word_indices, strict=True):
            if token not in PAUSE_TOKENS:
                pairs[index][1].append(token)
        return pairs

    @property
    def words(self) -> list[str]:
        """The words, without punctuation."""
        return split_spoken_words(self.text)

    @property
    def word_indices_with_eos(self) -> list[int]:
        """`word_indices`, and the last word for the end token that the model appends."""
        return [*self.word_indices, len(self.words) - 1]
