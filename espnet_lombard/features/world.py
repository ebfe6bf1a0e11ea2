"""WORLD's source-filter features.

A small acoustic model predicts a smooth envelope and one F0 more accurately than the
harmonics of a mel spectrogram.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.ndimage import median_filter

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Wave, db_to_amplitude
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.mel import compute_stft_magnitudes
from espnet_lombard.features.pitch import interpolate_log_f0, pyworld
from espnet_lombard.utils.settings import Settings

_POWER_FLOOR = db_to_amplitude(NORMAL_LEVEL_DB - 55) ** 2
_SONORANT_POWER = db_to_amplitude(NORMAL_LEVEL_DB - 15) ** 2
# Voicing requires this power below _VOICING_BAND_HZ.
_MIN_VOICING_POWER = db_to_amplitude(NORMAL_LEVEL_DB - 25) ** 2
_VOICING_BAND_HZ = 1000


class WorldFeatures(Settings):
    """Columns: `n_bands` of mel-warped log envelope, log F0, voicing, aperiodicities."""

    STORED_NAME = "WorldFeatures"

    type: Literal["world"] = "world"
    fs: int = Field(22050, ge=16000, le=48000)
    hop_length: int = Field(256, gt=0)
    n_bands: int = Field(80, ge=16)

    @property
    def odim(self) -> int:
        """The number of values in each frame."""
        return self.n_bands + 2 + pyworld.get_num_aperiodicities(self.fs)

    @property
    def loss_weights(self) -> Frames:
        """The weight of each column in the L1 loss (odim,).

        F0 and voicing have one column each, which the envelope would otherwise dominate.
        """
        weights = np.ones(self.odim, np.float32)
        weights[self.n_bands : self.n_bands + 2] = 4, 2
        return weights

    @property
    def n_fft(self) -> int:
        """CheapTrick's FFT size in samples."""
        return pyworld.get_cheaptrick_fft_size(self.fs)

    @property
    def mel_axes(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Mel-scale positions of the FFT bins (n_fft // 2 + 1,) and bands (n_bands,)."""
        bins = np.log1p(np.fft.rfftfreq(self.n_fft, 1 / self.fs) / 700)
        return bins, np.linspace(0, bins[-1], self.n_bands)

    def compute_magnitudes(self, wave: Wave) -> Frames:
        """Return STFT magnitudes (T_feats, 2 * hop_length + 1) of a waveform (T_wav,)."""
        return compute_stft_magnitudes(wave, 4 * self.hop_length, self.hop_length)

    def extract_features(self, wave: Wave, f0: NDArray[np.float64]) -> Frames:
        """Return features (T_feats, odim) of a waveform (T_wav,) and its F0 (T_feats,)."""
        times = np.arange(len(f0)) * self.hop_length / self.fs
        from scipy.interpolate import make_interp_spline  # The import takes 0.2 s.

        log_f0 = median_filter(interpolate_log_f0(f0), 3, mode="nearest")
        arguments = wave.astype(np.float64), np.exp(log_f0), times, self.fs
        envelope = pyworld.cheaptrick(*arguments, fft_size=self.n_fft)
        aperiodicity = pyworld.d4c(*arguments, fft_size=self.n_fft)
        # DIO misses the F0 of creaky vowels, which would then be synthesized as whisper.
        is_sonorant = envelope.mean(axis=1) > _SONORANT_POWER
        is_voiced = (aperiodicity[:, 0] < 0.5) & ((f0 > 0) | is_sonorant)
        # In a stop closure, DIO and D4C take the decay of the vowel for voicing.
        is_low = np.fft.rfftfreq(self.n_fft, 1 / self.fs) < _VOICING_BAND_HZ
        is_voiced &= (envelope * is_low).mean(axis=1) > _MIN_VOICING_POWER
        bins, bands = self.mel_axes
        log_envelope = np.log(envelope + _POWER_FLOOR)
        return np.column_stack(
            [
                make_interp_spline(bins, log_envelope, k=1, axis=1)(bands),
                log_f0,
                is_voiced,
                pyworld.code_aperiodicity(aperiodicity, self.fs),
            ]
        ).astype(np.float32)
