"""Conversion of SSML's runs to sentences whose words carry their styles."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from espnet_lombard.text.phonemes import split_by_word
from espnet_lombard.text.sentence import Sentence, WordStyle
from espnet_lombard.text.spoken_form import split_spoken_words
from espnet_lombard.text.ssml import Run
from espnet_lombard.utils.errors import InputError

type Normalizer = Callable[[str], list[str]]
type Tokenizer = Callable[[str, tuple[WordStyle, ...]], Sentence]


def build_sentences(
    items: list[Run | float], normalize: Normalizer, tokenize: Tokenizer
) -> list[Sentence]:
    """Split the result of `parse_ssml` into sentences. A break always ends one.

    Args:
        items: Runs, and breaks in seconds.
        normalize: Returns the spoken sentences of a text.
        tokenize: Converts one of them, with the style of each word.
    """
    sentences: list[Sentence] = []
    pause: float | None = None
    for is_run, group in groupby(
        (each for each in items if each != 0), lambda i: isinstance(i, Run)
    ):
        members = list(group)
        runs = [each for each in members if isinstance(each, Run)]
        if not is_run:
            pause = (pause or 0) + sum(e for e in members if not isinstance(e, Run))
        elif _has_words("".join(run.text for run in runs)):
            first, *others = _build_segment(runs, normalize, tokenize)
            sentences += [replace(first, pause_before=pause), *others]
            pause = None
    if not sentences:
        raise InputError("the text has no words to say")
    return [*sentences[:-1], replace(sentences[-1], pause_after=pause or 0)]


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _build_segment(
    runs: list[Run], normalize: Normalizer, tokenize: Tokenizer
) -> list[Sentence]:
    """The text is normalized whole, since "5" and "km" may be in different runs."""
    spoken = normalize("".join(run.text for run in runs))
    runs = [run for run in runs if _has_words(run.text)]
    isolated = [split_spoken_words(" ".join(normalize(run.text))) for run in runs]
    spans = split_by_word(split_spoken_words(" ".join(spoken)), isolated)
    styles = iter([run.style for run, span in zip(runs, spans, strict=True) for _ in span])
    return [tokenize(text, tuple(next(styles) for _ in text.split())) for text in spoken]
