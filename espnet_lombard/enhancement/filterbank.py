"""A differentiable mel filterbank, and operations on band powers.

Band powers are relative to normal speech, whose powers sum to about 1 over the bands.
Every tensor may have leading batch dimensions.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Seconds, db_to_amplitude

_HOP_DURATION: Seconds = 0.006
_CENTER_RANGE_HZ = (100, 7500)
_POWER_FLOOR = 1e-5
# In broadband noise, the median band is at most this far below the mean.
_BROADBAND_MARGIN_DB = 12.0


def power_to_db(powers: Tensor) -> Tensor:
    """Convert powers of any shape to dB, with a floor of -50 dB."""
    return 10 * torch.log10(powers + _POWER_FLOOR)


def compute_broadband_snr(noise_power: Tensor) -> Tensor:
    """Return the SNR in dB (T,) of band powers (T, n_bands), discounting tonal noise.

    A siren or a hum leaves most bands unmasked, so the filter would only distort speech.
    """
    median_snr = -power_to_db(noise_power.median(dim=-1).values * noise_power.size(-1))
    total_snr = -power_to_db(noise_power.sum(dim=-1))
    return torch.maximum(total_snr, median_snr - _BROADBAND_MARGIN_DB)


def estimate_noise_power(
    mixture_power: Tensor, speech_power: Tensor, average: Callable[[Tensor], Tensor]
) -> Tensor:
    """Subtract known speech from a mixture, weighting the gaps of the speech most.

    Args:
        mixture_power: Band powers of speech and noise (T, n_bands).
        speech_power: Band powers of the speech (T, n_bands).
        average: Averages (T, n_bands) over time, locally or globally.

    Returns:
        Band powers of the noise, in the shape that `average` returns.
    """
    weights = (speech_power + 0.1 * average(mixture_power) + 1e-6) ** -2
    return (average(weights * (mixture_power - speech_power)) / average(weights)).clamp(
        min=0
    )


class MelFilterbank(nn.Module):
    """Triangular mel bands over an STFT. In each frequency bin, they sum to one.

    Args:
        fs: Sampling rate in Hz.
        n_bands: The number of bands.

    Attributes:
        centers: The bands' center frequencies in Hz (n_bands,).
    """

    window: Tensor
    weights: Tensor

    def __init__(self, fs: int, n_bands: int) -> None:
        super().__init__()
        self.n_bands, self.hop_length = n_bands, round(_HOP_DURATION * fs)
        self.frame_rate = fs / self.hop_length
        self.n_fft = 4 * self.hop_length
        bins = np.log1p(np.fft.rfftfreq(self.n_fft, 1 / fs) / 700)
        lowest, highest = np.log1p(np.array(_CENTER_RANGE_HZ) / 700)
        centers = np.linspace(lowest, highest, n_bands)
        self.centers = 700 * np.expm1(centers)
        weights = np.array([np.interp(bins, centers, row) for row in np.eye(n_bands)])
        self.register_buffer("weights", torch.tensor(weights).float(), persistent=False)
        self.register_buffer("window", torch.hann_window(self.n_fft), persistent=False)

    def compute_stft(self, wave: Tensor) -> Tensor:
        """Return the complex STFT (T, n_fft // 2 + 1) of a waveform (T_wav,)."""
        return torch.stft(
            wave,
            self.n_fft,
            self.hop_length,
            window=self.window,
            pad_mode="constant",
            return_complex=True,
        ).mT

    def sum_band_powers(self, stft: Tensor) -> Tensor:
        """Return the band powers (T, n_bands) of an STFT (T, n_fft // 2 + 1)."""
        normal_power = db_to_amplitude(NORMAL_LEVEL_DB) ** 2
        scale = normal_power * self.n_fft * self.window.square().sum() / 2
        return (stft.real.square() + stft.imag.square()) @ self.weights.T / scale

    def measure_band_powers(self, wave: Tensor) -> Tensor:
        """Return the band powers (T, n_bands) of a waveform (T_wav,)."""
        return self.sum_band_powers(self.compute_stft(wave))

    def apply_band_gains(self, stft: Tensor, gains_db: Tensor, sample_count: int) -> Tensor:
        """Filter an STFT (T, n_fft // 2 + 1) by gains (T, n_bands) into (sample_count,)."""
        stft = stft * 10 ** (gains_db @ self.weights / 20)
        return torch.istft(
            stft.mT, self.n_fft, self.hop_length, window=self.window, length=sample_count
        )
