"""Text for the synthetic corpus: announcements, and random words for phonetic coverage."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np
import wordfreq
import yaml

_VOCABULARY_SIZE = 25_000
# An exponent below 1 makes rare phonemes more frequent, and retains the function words.
_FREQUENCY_EXPONENT = 0.75


def generate_announcement(rng: np.random.Generator) -> str:
    """Draw a text from the grammar in `announcements.yaml`."""
    generators: dict[str, Callable[[], object]] = {
        "time": lambda: f"{rng.integers(24):02}:{rng.choice([0, *range(60)]):02}",
        "clock": lambda: f"{rng.integers(1, 13)}:{5 * rng.integers(12):02}",
        "small": lambda: rng.integers(2, 21),
        "number": lambda: int(10 ** rng.uniform(1, 4.5)),
        "code": lambda: rng.integers(100, 10_000),
        "day": lambda: rng.integers(1, 29),
        "year": lambda: rng.integers(1950, 2050),
        "letter": lambda: chr(rng.integers(ord("A"), ord("Z") + 1)),
        "price": lambda: f"{rng.choice(list('£$€'))}{rng.uniform(0, 100):.2f}",
        "word": lambda: _draw_words(rng, 1)[0],
    }

    def expand_symbol(match: re.Match[str]) -> str:
        if match[1] in generators:
            return str(generators[match[1]]())
        return re.sub(r"<(\w+)>", expand_symbol, str(rng.choice(_load_grammar()[match[1]])))

    return re.sub(r"<(\w+)>", expand_symbol, "<announcement>")


def generate_word_sequence(rng: np.random.Generator) -> str:
    """Draw 1 to 13 independent words, with sentence punctuation."""
    words = _draw_words(rng, int(rng.choice([1, 1, 2, 3, *range(4, 14), *range(5, 11)])))
    if len(words) > 6 and rng.random() < 0.3:
        words[rng.integers(1, len(words) - 3)] += ","
    return " ".join(words).capitalize() + str(rng.choice(list("........?!")))


def _draw_words(rng: np.random.Generator, count: int) -> list[str]:
    words, probabilities = _load_vocabulary()
    return [words[index] for index in rng.choice(len(words), count, p=probabilities)]


@cache
def _load_vocabulary() -> tuple[list[str], np.ndarray]:
    frequencies = wordfreq.get_frequency_dict("en")
    words = [
        word
        for word in wordfreq.top_n_list("en", _VOCABULARY_SIZE)
        if re.fullmatch(r"a|i|(?=.*[aeiouy])[a-z][a-z']*[a-z]", word)
    ]
    weights = np.array([frequencies[word] for word in words]) ** _FREQUENCY_EXPONENT
    return words, weights / weights.sum()


@cache
def _load_grammar() -> dict[str, list[str]]:
    text = files("espnet_lombard.data").joinpath("announcements.yaml").read_text("utf-8")
    return {
        name: choices if isinstance(choices, list) else choices.split(", ")
        for name, choices in yaml.safe_load(text).items()
    }
