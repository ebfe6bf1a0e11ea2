"""The baseline: the closed loop around ESPnet's `Text2Speech` and `Speech2Text`.

It has the same weights. What ESPnet lacks comes from this package: the text front end, the
feedback layers, the enhancement filter, the vocoder and the confidence. As the method
describes, it stops on the ASR loss alone, and transcribes pass 0 and the result.

As a program, it takes `export CONFIG_DIR ASR_SOURCE`, and then `speak CONFIG_DIR TEXT`.
"""

import sys
from pathlib import Path

import numpy as np
import torch
import yaml
from espnet2.bin.asr_inference import Speech2Text
from espnet2.bin.tts_inference import Text2Speech
from espnet2.tasks.tts import TTSTask
from torch import Tensor

from benchmarks.common import NOISE, SNR
from espnet_lombard import LombardText2Speech
from espnet_lombard.asr.loading import resolve_asr_model
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.io import resample_wave, write_audio
from espnet_lombard.audio.levels import Wave, scale_to_normal_level
from espnet_lombard.inference.feedback import (
    Observation,
    build_feedback,
    build_reference,
    score_speech,
)
from espnet_lombard.inference.gain_control import GainRange
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.passes import PassPlan, build_gain_curve, render_passes
from espnet_lombard.inference.results import PassResult
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.packaging.packed_model import (
    BUNDLED_VOICE,
    PackedModel,
    read_voice_settings,
)
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.tts.fastspeech2 import FEEDBACK_ARGUMENTS
from espnet_lombard.utils.settings import read_yaml


def export_configs(asr_source: str, config_dir: Path) -> Path:
    """Create and return `config_dir`, from which stock ESPnet can build both models."""
    voice, asr = PackedModel.resolve(BUNDLED_VOICE), resolve_asr_model(asr_source)
    train_config = voice.read_config("train_config")
    tts_conf = train_config["tts_conf"]
    tts_config = vars(TTSTask.get_parser().parse_args([])) | train_config
    tts_config |= {
        "tts": "fastspeech2",
        "tts_conf": {k: v for k, v in tts_conf.items() if k not in FEEDBACK_ARGUMENTS},
        "odim": read_voice_settings(voice.root).feats.odim,
        "use_preprocessor": False,
    }
    asr_config = asr.read_config("asr_train_config")
    config_dir.mkdir()
    (config_dir / "tts.yaml").write_text(yaml.safe_dump(tts_config))
    (config_dir / "asr.yaml").write_text(yaml.safe_dump(asr_config))
    (config_dir / "asr.pth").symlink_to(asr.get_path("asr_model_file"))
    return config_dir


class StockLoop:
    """The closed loop with a loss-only stop rule and no lower bound on the gain.

    It runs all of `Text2Speech` and the vocoder in each pass, as the method describes.

    Args:
        config_dir: The result of `export_configs`.
        device: A PyTorch device.
    """

    def __init__(self, config_dir: Path, device: str = "cpu") -> None:
        self.synthesizer, self.options = Synthesizer(device=device), LoopOptions()
        self.frontend = Frontend.from_settings(self.synthesizer.settings)
        model_file = self.synthesizer.packed_model.get_path("model_file")
        self.text2speech = Text2Speech(config_dir / "tts.yaml", model_file, device=device)
        self.speech2text = Speech2Text(
            config_dir / "asr.yaml",
            config_dir / "asr.pth",
            device=device,
            ctc_weight=1.0,
            beam_size=1,
        )
        self.asr = ASRScorer(self.speech2text.asr_model, read_yaml(config_dir / "asr.yaml"))

    @torch.no_grad()
    def __call__(self, text: str, environment: Environment) -> tuple[Wave, int]:
        """Return the waveform (T_wav,) with the lowest loss, and the number of passes."""
        synthesizer, asr, options = self.synthesizer, self.asr, self.options
        fs, mixer = synthesizer.settings.fs, environment.create_mixer()
        sentence = self.frontend.tokenize_utterance(text)
        sentence = map_to_token_list(sentence, synthesizer.token_list)
        reference = build_reference(asr, self.frontend, sentence)
        passes, losses = [self._synthesize_pass(sentence)], []
        while True:
            current = passes[-1]
            (assessment,) = score_speech(asr, [(current.wav, mixer, reference)])
            losses.append(assessment.scores.loss)
            improvement = losses[-2] - losses[-1] if len(losses) > 1 else np.inf
            if len(losses) > options.max_loops or improvement < options.loss_tol:
                break
            mixture = mixer.mix_speech(current.wav)
            (estimate,) = synthesizer.estimate_snrs([mixture])
            observation = Observation(current, float(len(passes) > 1), estimate, assessment)
            feedback = build_feedback(observation, sentence, options)
            source = self._synthesize_pass(sentence)
            (gains_db,) = synthesizer.predict_gains([feedback])
            plan = PassPlan(
                source,
                build_gain_curve(gains_db, source, synthesizer.settings.hop_length),
                GainRange(-np.inf, options.max_gain_db),
                synthesizer.enhancement_filter.estimate_noise(mixture, current.wav),
                mixer.room,
            )
            passes += render_passes(synthesizer, [plan], options)
        best = passes[np.argmin(losses)]
        for result in (passes[0], best):
            self.speech2text(resample_wave(mixer.mix_speech(result.wav), fs, asr.fs))
        return best.wav, len(passes)

    def _synthesize_pass(self, sentence: Sentence) -> PassResult:
        """Return unfiltered speech at the normal level."""
        synthesizer, settings = self.synthesizer, self.synthesizer.settings

        def scale_pitch(_: object, __: object, pitch: Tensor) -> Tensor:
            std = synthesizer.model.pitch_normalize.std.float()
            return pitch + np.log(settings.pitch_scale) / std

        ids = np.array(synthesizer.token_converter.tokens2ids(sentence.tokens))
        tts = self.text2speech.tts
        with tts.pitch_predictor.register_forward_hook(scale_pitch):
            output = self.text2speech(ids)
        feats = output["feat_gen_denorm"].cpu().numpy()
        wave = synthesizer.vocoder.synthesize_wave(feats, self.options.sharpen)
        wave = scale_to_normal_level(wave, settings.fs)
        return PassResult(wave, feats, output["duration"].cpu().numpy())


def synthesize_to_file(text: str, config_dir: Path) -> None:
    """Run the baseline on `text` in the benchmark noise, and write `config_dir/out.wav`."""
    loop = StockLoop(config_dir)
    wave, _ = loop(text, LombardText2Speech(loop.synthesizer).environment(NOISE, SNR))
    write_audio(config_dir / "out.wav", wave, loop.synthesizer.settings.fs)


if __name__ == "__main__":
    command = {"export": export_configs, "speak": synthesize_to_file}[sys.argv[1]]
    command(sys.argv[3], Path(sys.argv[2]))
