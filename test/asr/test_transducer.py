import sys
from unittest.mock import MagicMock

import pytest
import torch
from helpers.asr_models import pack_asr_model
from helpers.signals import FS, generate_vowel
from torchaudio.functional import rnnt_loss

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.text.frontend import Frontend

SENTENCE = Frontend().tokenize_utterance("Go home.")


def test_scorer_transducer_loss_equals_torchaudio(tmp_path):
    options = {
        "decoder": "transducer",
        "decoder_conf": {"hidden_size": 8},
        "joint_net_conf": {"joint_space_size": 8},
    }
    with pytest.MonkeyPatch.context() as patch:  # Only stock ESPnet needs this library.
        patch.setitem(sys.modules, "warprnnt_pytorch", MagicMock())
        archive = pack_asr_model(tmp_path, 0.0, build_options=options)
    scorer = ASRScorer.load(archive)
    scores, model = scorer.score_utterance(generate_vowel(0.5), FS, SENTENCE), scorer.model
    ids = torch.tensor([scorer.vocabulary.encode_sentence(SENTENCE).ids])
    predictions = model.decoder(torch.nn.functional.pad(ids, (1, 0)))
    logits = model.joint_network(scores.encoder_output[None, :, None], predictions[:, None])
    lengths = torch.tensor([[logits.size(1)], [ids.size(1)]]).int()
    expected = rnnt_loss(logits, ids.int(), *lengths, blank=0)
    assert scores.token_losses.sum() == pytest.approx(expected.item(), rel=1e-4)
    assert (scores.token_losses > 0).all() and isinstance(
        scorer.transcribe_scores(scores), str
    )


def test_scorer_scores_and_transcribes_with_s4_decoder(tmp_path):
    layers = [
        {"_name_": "s4", "transposed": False, "d_state": 4},
        {"_name_": "mha", "n_head": 2, "transposed": False},
    ]
    options = {
        "decoder": "s4",
        "decoder_conf": {"layer": layers, "residual": "residual", "norm": "layer"},
    }
    scorer = ASRScorer.load(pack_asr_model(tmp_path, build_options=options))
    first = scorer.score_utterance(generate_vowel(0.5), FS, SENTENCE)
    assert 0 < first.loss < 20 and isinstance(scorer.transcribe_scores(first), str)
    again = scorer.score_utterance(generate_vowel(0.5), FS, SENTENCE)
    assert again.loss == pytest.approx(first.loss, rel=1e-4)
