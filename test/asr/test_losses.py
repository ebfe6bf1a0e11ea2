import torch

from espnet_lombard.asr.losses import compute_ctc_token_losses


def test_compute_ctc_token_losses_attributes_loss_to_missed_token():
    log_probs = (10 * torch.eye(5)[[1, 0, 4, 0, 3]]).log_softmax(dim=1)
    losses = compute_ctc_token_losses(log_probs, torch.tensor([1, 2, 3]), blank=0)
    assert losses[1] > 9 and losses[0] + losses[2] < 0.01
