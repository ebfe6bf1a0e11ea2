"""ESPnet's log-mel features, computed without PyTorch."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, Self

import humanfriendly
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Decibels, Wave
from espnet_lombard.features.frames import Frames
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.process import limit_blas_threads
from espnet_lombard.utils.settings import Settings

# Options of ESPnet's `LogMelFbank` for which only one value is supported.
_FIXED_OPTIONS = {
    "window": "hann",
    "center": True,
    "normalized": False,
    "onesided": True,
    "htk": False,
    "log_base": 10.0,
}


class MelFeatures(Settings):
    """The options of ESPnet's `LogMelFbank`.

    Attributes:
        level: Active level in dBFS to which speech is scaled before analysis.
    """

    STORED_NAME = "MelFeatures"

    type: Literal["fbank"] = "fbank"
    fs: int = Field(22050, ge=8000, le=48000)
    hop_length: int = Field(256, gt=0)
    n_fft: int = Field(1024, gt=0)
    win_length: int | None = Field(None, gt=0)
    n_mels: int = Field(80, gt=0)
    fmin: int = 80
    fmax: int = 7600
    level: Decibels = Field(NORMAL_LEVEL_DB, le=0)

    @classmethod
    def from_espnet(cls, conf: Mapping[str, Any]) -> Self:
        """Convert a `feats_extract_conf`, with ESPnet's defaults."""
        for name, value in _FIXED_OPTIONS.items():
            if conf.get(name, value) != value:
                raise InputError(f"features with `{name}: {conf[name]}` are not supported")
        values = {"fmin": 80, "fmax": 7600}
        values |= {name: conf[name] for name in conf if name not in _FIXED_OPTIONS}
        fs = humanfriendly.parse_size(str(values.get("fs", 16000)))
        limits = {"fs": fs, "fmin": values["fmin"] or 0, "fmax": values["fmax"] or fs // 2}
        return cls.parse(values | limits)

    @property
    def odim(self) -> int:
        """The number of values in each frame."""
        return self.n_mels

    @property
    def loss_weights(self) -> Frames:
        """The weight of each column in the L1 loss (odim,)."""
        return np.ones(self.odim, np.float32)

    def compute_magnitudes(self, wave: Wave) -> Frames:
        """Return the STFT magnitudes (T_feats, n_fft // 2 + 1) of a waveform (T_wav,)."""
        return compute_stft_magnitudes(wave, self.n_fft, self.hop_length, self.win_length)

    @limit_blas_threads()
    def extract_features(self, wave: Wave, f0: NDArray[np.float64] | None = None) -> Frames:
        """Return the log10 mel spectrogram (T_feats, n_mels) of a waveform (T_wav,).

        `f0` is ignored.
        """
        mel = self.compute_magnitudes(wave) @ _build_mel_matrix(self).T
        return np.log10(np.maximum(mel, 1e-10))


def compute_stft_magnitudes(
    wave: Wave, n_fft: int, hop_length: int, win_length: int | None = None
) -> Frames:
    """Compute a centered STFT with a Hann window.

    Args:
        wave: Waveform (T_wav,).
        n_fft: FFT size in samples.
        hop_length: Frame shift in samples.
        win_length: Window size in samples; None is `n_fft`.

    Returns:
        Magnitudes (T_feats, n_fft // 2 + 1).
    """
    padded = np.pad(wave, n_fft // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, n_fft)[::hop_length]
    padding = n_fft - (win_length or n_fft)
    window = np.hanning(n_fft - padding + 1)[:-1].astype(np.float32)
    window = np.pad(window, (padding // 2, padding - padding // 2))
    return np.maximum(np.abs(np.fft.rfft(frames * window)), 1e-5)


@cache
def _build_mel_matrix(mel: MelFeatures) -> NDArray[Any]:
    from librosa import filters

    return filters.mel(
        sr=mel.fs, n_fft=mel.n_fft, n_mels=mel.n_mels, fmin=mel.fmin, fmax=mel.fmax
    )
