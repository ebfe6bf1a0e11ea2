"""Settings and strategies of the property tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

deterministic = settings(derandomize=True, deadline=None, max_examples=60, database=None)


DURATIONS = st.lists(st.integers(0, 40), min_size=1, max_size=30).filter(any).map(np.array)
