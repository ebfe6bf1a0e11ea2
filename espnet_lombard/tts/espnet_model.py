"""The model that ESPnet's trainer runs: normalization layers around a FastSpeech2."""

from collections.abc import Mapping
from typing import Any

import torch
from espnet2.layers.global_mvn import GlobalMVN
from espnet2.train.abs_espnet_model import AbsESPnetModel
from espnet2.tts.fastspeech2 import FastSpeech2
from torch import Tensor

from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.packaging import NORMALIZERS
from espnet_lombard.tts.fastspeech2 import LombardFastSpeech2, Prosody
from espnet_lombard.tts.feedback_targets import FeedbackBatch
from espnet_lombard.utils.devices import has_cpu_bf16
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.process import preserve_root_logger

TTS_CLASSES = {"fastspeech2": FastSpeech2, "lombard_fastspeech2": LombardFastSpeech2}


class LombardTTSModel(AbsESPnetModel):
    """Trains on stored features. Its state dict has the keys of `ESPnetTTSModel`.

    Args:
        tts: A plain or a Lombard FastSpeech2.
        normalize: Statistics of the features.
        pitch_normalize: Statistics of log F0.
        energy_normalize: Statistics of the energy.
        clean_index: Index of the clean condition.
        cpu_bf16: Train in bfloat16 on a CPU that has instructions for it.
    """

    def __init__(
        self,
        tts: FastSpeech2,
        normalize: GlobalMVN,
        pitch_normalize: GlobalMVN,
        energy_normalize: GlobalMVN,
        clean_index: int,
        cpu_bf16: bool = True,
    ) -> None:
        super().__init__()
        self.tts = tts
        self.normalize = normalize
        self.pitch_normalize = pitch_normalize
        self.energy_normalize = energy_normalize
        self.clean_index = clean_index
        self.cpu_bf16 = cpu_bf16

    def forward(
        self,
        text: Tensor,
        text_lengths: Tensor,
        speech: Tensor,
        speech_lengths: Tensor,
        durations: Tensor,
        durations_lengths: Tensor,
        pitch: Tensor,
        energy: Tensor,
        **batch: Tensor,
    ) -> tuple[Tensor, dict[str, Tensor], Tensor]:
        """Compute the training loss.

        Args:
            text: Token ids without the end token (B, T_text - 1).
            text_lengths: Their lengths (B,).
            speech: Target features (B, T_feats, odim).
            speech_lengths: Their lengths (B,).
            durations: Frames per token (B, T_text).
            durations_lengths: Their lengths (B,).
            pitch: Log F0 per token (B, T_text).
            energy: Energy per token (B, T_text).
            **batch: `sids`, `spembs`, and the entries of `FeedbackBatch.from_batch`.

        Returns:
            The scalar loss, its statistics and the batch size.
        """
        feats, _ = self.normalize(speech.clone(), speech_lengths)
        prosody = self.normalize_prosody(durations, pitch, energy, durations_lengths)
        inputs: dict[str, Any] = {
            "text": text,
            "text_lengths": text_lengths,
            "feats": feats,
            "feats_lengths": speech_lengths,
            "sids": batch.get("sids"),
            "spembs": batch.get("spembs"),
        }
        if isinstance(self.tts, LombardFastSpeech2):
            feedback_batch = FeedbackBatch.from_batch(batch, self.clean_index)
            inputs |= {"prosody": prosody, "feedback_batch": feedback_batch}
        else:
            inputs |= vars(prosody)
            inputs |= {f"{name}_lengths": durations_lengths for name in vars(prosody)}
        use_bf16 = self.cpu_bf16 and has_cpu_bf16(text.device)
        with torch.autocast("cpu", torch.bfloat16, enabled=use_bf16):
            return self.tts(**inputs)

    def normalize_prosody(
        self, durations: Tensor, pitch: Tensor, energy: Tensor, lengths: Tensor
    ) -> Prosody:
        """Normalize stored prosody, each (B, T_text), with `lengths` (B,)."""
        # GlobalMVN works in place.
        return Prosody(
            durations,
            self.pitch_normalize(pitch.unsqueeze(2).clone(), lengths)[0],
            self.energy_normalize(energy.unsqueeze(2).clone(), lengths)[0],
        )

    def collect_feats(self, speech: Tensor, speech_lengths: Tensor, **_: Tensor) -> dict:
        """Return the stored features (B, T_feats, odim) and their lengths (B,)."""
        return {"feats": speech, "feats_lengths": speech_lengths}


@preserve_root_logger()
def build_tts_model(config: Mapping[str, Any]) -> LombardTTSModel:
    """Build the untrained model that a `config.yaml` describes."""
    voice = VoiceSettings.parse(config["voice_conf"])
    conditions = voice.rules.condition_names
    tts_class, tts_conf = TTS_CLASSES[config["tts"]], dict(config["tts_conf"])
    if tts_class is LombardFastSpeech2:
        tts_conf["n_conditions"] = len(conditions)
    try:
        return LombardTTSModel(
            tts_class(len(config["token_list"]), voice.feats.odim, **tts_conf),
            clean_index=conditions.index(voice.rules.clean_condition),
            **{name: GlobalMVN(**config[f"{name}_conf"]) for name in NORMALIZERS},
            **config["model_conf"],
        )
    except TypeError as error:
        raise InputError(f"tts_conf or model_conf: {error}") from error
