"""Frame arithmetic."""

import numpy as np
from numpy.typing import NDArray

type Frames = NDArray[np.float32]
type Durations = NDArray[np.int64]


def count_frames(sample_count: int, hop_length: int) -> int:
    """Return the number of frames. As in ESPnet, they are centered on the hops."""
    return sample_count // hop_length + 1


def rescale_durations(durations: Durations, frame_count: int) -> Durations:
    """Scale durations in frames (T_text,) so that they sum to exactly `frame_count`."""
    # Rounding the cumulative ends, and not each duration, avoids drift.
    ends = np.rint(np.cumsum(durations) * frame_count / durations.sum()).astype(np.int64)
    return np.diff(ends, prepend=0)
