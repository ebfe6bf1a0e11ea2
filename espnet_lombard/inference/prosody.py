"""An encoded sentence, and the scaling of its predicted prosody."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from espnet_lombard.audio.levels import Wave, apply_gain, upsample_gains
from espnet_lombard.features.frames import Durations, rescale_durations
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.text.sentence import PAUSE_TOKENS, Sentence, WordStyle
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.tts.espnet_model import LombardTTSModel
from espnet_lombard.tts.fastspeech2 import Prosody

_MAX_TOKEN_FRAMES = 250
# What one unit of emphasis adds to the log duration, to log F0, and to the level.
_EMPHASIS_LOG_DURATION, _EMPHASIS_LOG_F0, _EMPHASIS_GAIN_DB = 0.15, 0.08, 2.5


@dataclass(frozen=True)
class EncodedSentence:
    """The encoder's output for a sentence, which every pass reuses.

    Attributes:
        sentence: The sentence, in tokens of the voice.
        states: Hidden states (T_text, adim).
        options: The options of its synthesis.
        forced_prosody: Replaces the predicted prosody in teacher forcing.
        is_slowed: Lengthen its phonemes and its pauses to the limit of the length.
    """

    sentence: Sentence
    states: Tensor
    options: SynthesisOptions
    forced_prosody: Prosody | None = None
    is_slowed: bool = False


def scale_prosody(
    prosody: Prosody,
    encoded: EncodedSentence,
    model: LombardTTSModel,
    settings: VoiceSettings,
    max_frames: int | None = None,
) -> Prosody:
    """Apply the options of `encoded` and the voice's own pitch scale.

    Args:
        prosody: Durations (T_text,), and pitch and energy (T_text, 1).
        encoded: The sentence.
        model: Has the statistics of the pitch and the energy.
        settings: The voice's settings.
        max_frames: The limit of the length.
    """
    options = encoded.options
    durations = _scale_durations(prosody.durations.cpu().numpy(), encoded, max_frames)
    pitch_stats, energy_stats = model.pitch_normalize, model.energy_normalize
    voice_scale = 1.0 if encoded.forced_prosody else settings.pitch_scale
    log_scale = np.log(voice_scale * options.pitch_scale)
    log_scale = prosody.pitch.new_tensor(
        log_scale + _EMPHASIS_LOG_F0 * _get_styles(encoded)[1]
    )
    zero_energy = (-energy_stats.mean / energy_stats.std).float()
    return Prosody(
        torch.as_tensor(durations, device=prosody.pitch.device),
        prosody.pitch + log_scale[:, None] / pitch_stats.std.float(),
        prosody.energy + (options.energy_scale - 1) * (prosody.energy - zero_energy),
    )


def apply_emphasis(wave: Wave, durations: Durations, encoded: EncodedSentence) -> Wave:
    """Amplify the emphasized words of `wave` (T_wav,), whose tokens last `durations`."""
    gains_db = np.repeat(_EMPHASIS_GAIN_DB * _get_styles(encoded)[1], durations)
    if not gains_db.any():
        return wave
    return apply_gain(wave, upsample_gains(gains_db, len(wave) // len(gains_db)))


def _get_styles(encoded: EncodedSentence) -> np.ndarray:
    """Return the rate and the emphasis of each token (2, T_text)."""
    sentence = encoded.sentence
    styles = sentence.word_styles or [WordStyle()] * len(sentence.words)
    return np.array([(s.rate, s.emphasis) for s in styles], float)[
        sentence.word_indices_with_eos
    ].T


def _scale_durations(
    predicted: Durations, encoded: EncodedSentence, max_frames: int | None
) -> Durations:
    min_frames = [token not in PAUSE_TOKENS for token in encoded.sentence.tokens] + [False]
    rates, emphases = _get_styles(encoded)
    scales = (
        encoded.options.duration_scale / rates * np.exp(_EMPHASIS_LOG_DURATION * emphases)
    )
    frames = np.rint(predicted * scales)
    durations = frames.clip(min_frames, _MAX_TOKEN_FRAMES).astype(np.int64)
    if max_frames and (encoded.is_slowed or durations.sum() > max_frames):
        return rescale_durations(durations, max_frames)
    return durations
