import pytest

from espnet_lombard.text.error_rates import compute_error_rates


def test_compute_error_rates_normalizes_and_caps():
    assert compute_error_rates("Platform nine!", " platform 9.") == (0, 0)
    assert compute_error_rates("Mind the gap", "mind the cap") == pytest.approx(
        (1 / 12, 1 / 3)
    )
    assert (
        compute_error_rates("Go", "thank you " * 20)
        == compute_error_rates("Go", "")
        == (1, 1)
    )
