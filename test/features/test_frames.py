import numpy as np
from helpers.strategies import DURATIONS, deterministic
from hypothesis import given
from hypothesis import strategies as st

from espnet_lombard.features.frames import count_frames, rescale_durations


def test_rescale_durations_sums_to_frame_count():
    durations = rescale_durations(np.array([0, 33, 1, 67]), count_frames(116 * 256, 256))
    assert durations.tolist() == [0, 38, 1, 78]


@deterministic
@given(DURATIONS, st.integers(1, 3000))
def test_rescale_durations_preserves_proportions(durations, total):
    result = rescale_durations(durations, total)
    assert result.sum() == total and not result[durations == 0].any()
    assert np.abs(result - durations * total / durations.sum()).max() <= 1 + 1e-9
