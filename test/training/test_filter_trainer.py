import torch
from helpers.signals import FS, generate_vowel

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.enhancement.filter import EnhancementFilter, FilterSize
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.training.filter_dataset import FilterBatch
from espnet_lombard.training.filter_trainer import FilterTrainingSettings, train_filter


def test_train_filter_learns_from_asr_loss_alone(tiny_asr, tmp_path):
    plain = torch.tensor(generate_vowel())[None]
    noise = 0.03 * torch.randn(1, FS, generator=torch.Generator().manual_seed(0))
    sentences = [Frontend().tokenize_utterance("Go.")]
    batch = FilterBatch(plain, plain + noise, noise, torch.eye(1, FS), sentences)
    settings = FilterTrainingSettings.parse(
        {
            "warmup_steps": 0,
            "listener_steps": 2,
            "envelope_weight": 0,
            "distortion_weight": 0,
        }
    )
    asr = ASRScorer.load(tiny_asr)
    model = train_filter(settings, [batch] * 2, asr, FS, tmp_path / "checkpoint.pth")
    assert model.output.weight.any()


def test_train_filter_resumes_checkpoint_without_context_encoder(tiny_asr, tmp_path):
    old = EnhancementFilter(FS, FilterSize(context_channels=0))
    state = 1, old.state_dict(), torch.optim.Adam(old.parameters()).state_dict()
    torch.save(state, checkpoint := tmp_path / "checkpoint.pth")
    settings = FilterTrainingSettings.parse({"warmup_steps": 0, "listener_steps": 1})
    model = train_filter(settings, [], ASRScorer.load(tiny_asr), FS, checkpoint)
    assert model.context is None and torch.equal(model.input.weight, old.input.weight)
