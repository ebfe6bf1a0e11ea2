import numpy as np

from espnet_lombard.data import prompts
from espnet_lombard.text.spoken_form import split_spoken_sentences


def test_prompts_are_varied_and_speakable():
    rng = np.random.default_rng(0)
    texts = [
        f(rng)
        for f in (prompts.generate_announcement, prompts.generate_word_sequence)
        for _ in range(100)
    ]
    assert len(set(texts)) > 170
    assert all("<" not in text and split_spoken_sentences(text) for text in texts)
