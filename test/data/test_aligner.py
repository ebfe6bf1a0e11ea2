import numpy as np
import pytest

from espnet_lombard.data.aligner import Aligner

PHONEMES = ["p", "t", "s", "m", "i", "u"]
DIMENSION = 8


def generate_utterance(rng):
    """Return features (T_feats, DIMENSION), tokens, and the true durations.

    Each phoneme has its own mean, and silence has the mean 0. The utterance has two words,
    with a pause between them in half of the cases.
    """
    phonemes = rng.permutation(PHONEMES).tolist()
    tokens = ["|", *phonemes[:3], "|", *phonemes[3:], "."]
    durations = rng.integers(4, 16, len(tokens) + 1)
    durations[4] = rng.choice([0, 12])
    durations[-2] = 0  # The final silence belongs to the end token.
    means = dict(zip(PHONEMES, 6 * np.eye(DIMENSION), strict=False))
    token_means = [means.get(token, np.zeros(DIMENSION)) for token in [*tokens, "<eos>"]]
    feats = np.repeat(token_means, durations, axis=0)
    return np.float32(feats + rng.normal(size=feats.shape)), tokens, durations


@pytest.fixture(scope="module")
def aligner():
    rng = np.random.default_rng(0)
    examples = [generate_utterance(rng)[:2] for _ in range(60)]
    return Aligner.train(examples, [*PHONEMES, "|", "."])


def test_compute_durations_recovers_known_boundaries(aligner):
    rng, errors = np.random.default_rng(1), []
    for _ in range(20):
        feats, tokens, expected = generate_utterance(rng)
        actual = aligner.compute_durations(feats, tokens)
        assert actual.sum() == len(feats)
        assert np.array_equal(actual == 0, expected == 0)
        errors.append(np.abs(actual.cumsum() - expected.cumsum()))
    assert np.max(errors) <= 1 and np.mean(errors) < 0.1


def test_compute_durations_returns_none_for_too_few_frames(aligner):
    feats, tokens, _ = generate_utterance(np.random.default_rng(1))
    assert aligner.compute_durations(feats[: len(PHONEMES)], tokens) is None
