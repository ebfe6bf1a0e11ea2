import numpy as np
import torch
from helpers.strategies import DURATIONS, deterministic
from hypothesis import given

from espnet_lombard.tts.feedback import compute_loss_features, pool_by_token


def test_pool_by_token_gives_empty_token_next_frame():
    pooled = pool_by_token(torch.arange(5.0).view(1, 5, 1), torch.tensor([[0, 2, 0, 3, 0]]))
    assert pooled.flatten().tolist() == [0, 0.5, 2, 3, 4]


def test_compute_loss_features_clips_invalid_loss():
    losses = torch.tensor([[20.0], [torch.nan], [torch.inf], [-1.0], [500.0]])
    features = compute_loss_features(losses, torch.ones(5, 2, dtype=torch.bool))
    assert (features == features[0]).all()


@deterministic
@given(DURATIONS)
def test_pool_by_token_equals_mean_of_each_token(durations):
    frames = np.random.default_rng(0).standard_normal((durations.sum(), 2))
    starts = np.minimum(durations.cumsum() - durations, len(frames) - 1)
    means = [
        frames[a : a + max(n, 1)].mean(0) for a, n in zip(starts, durations, strict=True)
    ]
    pooled = pool_by_token(torch.tensor(frames)[None], torch.tensor(durations)[None])
    assert np.allclose(pooled[0], means, atol=1e-4)
