"""The classification accuracy of the SNR predictor."""

from pathlib import Path

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.data.kaldi import read_table
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.utils.fingerprint import create_rng


def measure_snr_accuracy(
    model_dir: Path, data_dir: Path, noises: dict[str, Noise]
) -> tuple[float, int]:
    """Classify every utterance of `data_dir` in every condition and every noise.

    Returns:
        The fraction of correct conditions, and the number of mixtures.
    """
    synthesizer, is_correct = Synthesizer(model_dir), []
    for key, path in read_table(data_dir / "wav.scp").items():
        wave = read_audio(Path(path), synthesizer.settings.fs)
        for condition, rule in synthesizer.settings.rules.conditions.items():
            for name, noise in noises.items():
                offset = noise.draw_offset(create_rng(key, name))
                mixture = Mixer(noise, ((0, rule.snr),), offset=offset).mix_speech(wave)
                (estimate,) = synthesizer.estimate_snrs([mixture])
                is_correct.append(synthesizer.get_condition_name(estimate) == condition)
    return sum(is_correct) / len(is_correct), len(is_correct)
