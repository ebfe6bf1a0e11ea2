import math

import pytest
import torch

from espnet_lombard.tts.feedback_targets import FeedbackBatch, FeedbackTargets
from espnet_lombard.tts.snr_predictor import SnrEstimate

# The loss at which the target gain equals the gain of the rules.
NEUTRAL_LOSS = math.expm1(1.1)


def build_targets(
    gain_db, loss, token_loss=(0.0, 0.0, 0.0), is_clean=False, **target_options
):
    """Return the feedback and the target gains (3,) of one utterance of three tokens."""
    batch = FeedbackBatch(
        log_mel=torch.zeros(1, 3, 2),
        lengths=torch.tensor([3]),
        durations=torch.ones(1, 3, dtype=torch.long),
        token_loss=torch.tensor([token_loss]),
        utterance_loss=torch.tensor([float(loss)]),
        condition=torch.tensor([0]),
        snr=torch.zeros(1),
        gain_db=torch.tensor([float(gain_db)]),
        is_clean=torch.tensor([is_clean]),
    )
    estimate = SnrEstimate(
        torch.ones(1, 3, 2), torch.ones(1, 2), torch.zeros(1, 3), torch.zeros(1)
    )
    targets = FeedbackTargets(**{"token_level_rate": 0} | target_options)
    mask = torch.ones(1, 3, dtype=torch.bool)
    feedback, gains_db = targets.build_targets(batch, estimate, mask, training=True)
    return feedback, gains_db[0].tolist()


@pytest.mark.parametrize(
    "gain_db, loss, expected_db",
    [
        pytest.param(10, NEUTRAL_LOSS, 10, id="neutral loss"),
        pytest.param(10, 0, 9.6, id="low loss"),
        pytest.param(10, 20, 10.48, id="high loss"),
        pytest.param(10, -1, 10, id="not scored"),
        pytest.param(2, 20, 2.24, id="half emphasis"),
        pytest.param(0, 20, 0, id="no noise"),
    ],
)
def test_build_targets_adjusts_rule_gain_by_utterance_loss(gain_db, loss, expected_db):
    _, gains_db = build_targets(gain_db, loss)
    assert gains_db == pytest.approx([expected_db] * 3, abs=0.005)


def test_build_targets_moves_gain_to_token_with_high_loss():
    token_loss = [math.expm1(log_loss) for log_loss in (0.6, 2.1, 0.6)]
    _, gains_db = build_targets(10, 1, token_loss, token_level_rate=1)
    assert gains_db == pytest.approx([9, 12, 9], abs=1e-4)


@pytest.mark.parametrize("is_clean, expected_db", [(True, 0), (False, 6)])
def test_build_targets_drops_feedback_and_gain_only_for_clean_speech(is_clean, expected_db):
    feedback, gains_db = build_targets(6, NEUTRAL_LOSS, is_clean=is_clean, plain_rate=1)
    assert feedback.is_absent == is_clean
    assert gains_db == pytest.approx([expected_db] * 3, abs=1e-4)
