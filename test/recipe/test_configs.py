import pytest
from helpers.paths import CONF

from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.data.piper import PiperSettings
from espnet_lombard.evaluation.trials import load_trials
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.recipe.feedback import FeedbackSettings
from espnet_lombard.recipe.noises import NoiseSettings
from espnet_lombard.training.asr_settings import PhonemeASRSettings
from espnet_lombard.training.filter_trainer import FilterTrainingSettings
from espnet_lombard.training.vocoder_trainer import VocoderTrainingSettings
from espnet_lombard.tts.fastspeech2 import LombardFastSpeech2
from espnet_lombard.utils.settings import read_yaml


def test_shipped_configs_are_valid():
    assert all(load_trials(path) for path in CONF.rglob("decode*.yaml"))
    assert all(VoiceSettings.load(path) for path in CONF.rglob("voice*.yaml"))
    assert all(FilterTrainingSettings.load(path) for path in CONF.rglob("style*.yaml"))
    assert all(FeedbackSettings.load(path) for path in CONF.rglob("feedback*.yaml"))
    for path in CONF.rglob("train*.yaml"):
        assert LombardFastSpeech2(5, 5, **read_yaml(path)["tts_conf"]).feedback_targets
    paper = VoiceSettings.load(CONF / "tuning/voice_paper_16k.yaml")
    assert paper.rules == LombardRules()


@pytest.mark.parametrize(
    "name, kind",
    [
        ("piper", PiperSettings),
        ("noise", NoiseSettings),
        ("feedback", FeedbackSettings),
        ("vocoder", VocoderTrainingSettings),
        ("style", FilterTrainingSettings),
        ("small_listener", PhonemeASRSettings),
    ],
)
def test_shipped_config_lists_every_default(name, kind):
    shipped, path = kind.load(CONF / f"{name}.yaml"), CONF / f"{name}.yaml"
    assert set(read_yaml(path)) == {
        field.alias or key for key, field in kind.model_fields.items()
    }
    required = {"trainer": shipped.trainer} if name == "small_listener" else {}
    if name == "feedback":  # Its defaults are those of format version 1.
        required = {"search_gain": True, "augmentation": {}, "colour_rate": 0.4}
    assert shipped == kind.parse(required)
