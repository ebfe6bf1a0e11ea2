import numpy as np
import pytest

from espnet_lombard.evaluation.gain_curves import average_systems, format_gain_comparison
from espnet_lombard.evaluation.verdicts import measure_verdicts


def test_measure_verdicts_counts_precision_recall_and_auc():
    confidence = np.array([0.9, 0.8, 0.7, 0.4, 0.3])
    result = measure_verdicts(
        np.array([0, 0.1, 0.5, 0, 0.2]), confidence > 0.75, confidence
    )
    expected = {"count": 5, "base_rate": 0.6, "precision": 1, "recall": 2 / 3, "auc": 5 / 6}
    assert result == pytest.approx(expected)
    assert measure_verdicts(np.zeros(2), np.ones(2), np.ones(2)) == {}


def test_format_gain_comparison_interpolates_other_curve():
    trials = [
        {
            "rule.1": {"gain": 1 + offset, "cer": 0.7, "passes": 2},
            "rule.2": {"gain": 7 + offset, "cer": 0.3, "passes": 2},
            "loop": {"gain": offset, "cer": 0.5, "passes": 3},
            "plain": {"gain": 0, "cer": 0.9},
        }
        for offset in (0, 2)
    ]
    assert format_gain_comparison(average_systems(trials))[-1] == (
        "loop: 50.0% CER at +1.0 dB, in 3.0 passes. rule needs +5.0 dB for that CER."
    )
