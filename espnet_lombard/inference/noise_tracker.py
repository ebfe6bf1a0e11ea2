"""Causal estimation of the noise at a microphone that also picks up the speech."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from scipy.linalg import solve_triangular
from scipy.optimize import nnls
from torch import Tensor

from espnet_lombard.audio.levels import Decibels, Seconds, Wave
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.audio.speech_band import SETTLING_TIME, filter_speech_band
from espnet_lombard.enhancement.filterbank import (
    MelFilterbank,
    estimate_noise_power,
    power_to_db,
)
from espnet_lombard.features.smoothing import smooth_frames

_MAX_ECHO_DELAY: Seconds = 0.6
_WINDOW_DURATION: Seconds = 0.3
# Time constants of the noise estimate and of the echo path, in updates.
_NOISE_TIME_CONSTANT = 25
_ECHO_TIME_CONSTANT = 150
# A larger change of level resets the average.
_RESET_THRESHOLD_DB: Decibels = 4.0
_POOLED_FRAMES = 2
# A band's power in a noise that needs no gain.
_QUIET_BAND_POWER = 1e-3
# Bounds on the true echo as a multiple of the fitted one. The upper bound also includes
# an exponential reverberation tail.
_MIN_ECHO_RATIO = 0.8
_MAX_ECHO_RATIO = 4.0
_TAIL_TIME_CONSTANT: Seconds = 0.06


@dataclass(frozen=True)
class NoiseEstimate:
    """The noise at one time.

    Attributes:
        band_powers: Powers relative to normal speech (n_bands,).
        filterbank: The bands.
        fs: Sampling rate in Hz.
    """

    band_powers: Tensor
    filterbank: MelFilterbank
    fs: int

    @property
    def snr(self) -> Decibels:
        """The SNR of normal speech in dB."""
        return -float(power_to_db(self.band_powers.sum()))

    def synthesize_noise(self, sample_count: int) -> Noise:
        """Return `sample_count` samples of a stationary noise with these band powers."""
        white = torch.randn(sample_count, generator=torch.Generator().manual_seed(0))
        stft = self.filterbank.compute_stft(white)
        white_power = self.filterbank.sum_band_powers(stft).mean(dim=0)
        gains_db = 10 * (self.band_powers / white_power + 1e-12).log10()
        wave = self.filterbank.apply_band_gains(stft, gains_db, sample_count)
        return Noise(wave.numpy(), self.fs)


class NoiseTracker:
    """Tracks the band powers of the noise from past samples only.

    The echo path is modeled as the fraction of the speech power that returns at each delay.
    Unlike a waveform model, this tolerates clock drift and loudspeaker distortion.

    Args:
        fs: Sampling rate in Hz.
        n_bands: The number of mel bands.

    Attributes:
        noise_power: Band powers relative to normal speech (n_bands,).
    """

    def __init__(self, fs: int, n_bands: int) -> None:
        self._fs, self._filterbank = fs, MelFilterbank(fs, n_bands)
        frame_size = _POOLED_FRAMES * self._filterbank.hop_length
        self._delay_count = round(_MAX_ECHO_DELAY * fs / frame_size)
        self._window_size = round(_WINDOW_DURATION * fs)
        max_delay = (self._delay_count - 1) * frame_size
        self._recorded_size = self._window_size + round(SETTLING_TIME * fs)
        self._played_size = self._window_size + max_delay
        self._recorded, self._played = np.zeros(0, "f"), np.zeros(max_delay, "f")
        self._covariance = np.zeros((self._delay_count + 1, self._delay_count + 1))
        times = torch.arange(self._delay_count) * frame_size / fs
        lags = times - times[:, None]
        decay = (lags > 0) * (-lags.abs() / _TAIL_TIME_CONSTANT).exp()
        self._tail_matrix = decay * times[1] / _TAIL_TIME_CONSTANT
        self._update_count = 0
        self.noise_power = torch.zeros(n_bands)

    @property
    def estimate(self) -> NoiseEstimate:
        """The present estimate, which later updates do not change."""
        return NoiseEstimate(self.noise_power, self._filterbank, self._fs)

    def update_estimate(self, recorded: Wave, played: Wave) -> None:
        """Add microphone samples (T_chunk,), and the simultaneous output (T_chunk,)."""
        self._recorded = np.concatenate([self._recorded, recorded])[-self._recorded_size :]
        self._played = np.concatenate([self._played, played])[-self._played_size :]
        in_band = filter_speech_band(self._recorded, self._fs)[-self._window_size :]
        mixture_power, speech_power = map(self._measure_powers, (in_band, self._played))
        delayed_power = speech_power.unfold(0, self._delay_count, 1)
        path = self._fit_echo_path(mixture_power, delayed_power)
        # Small coefficients are estimation noise, which would fill the gaps of the speech.
        main_path = path * (path > path.max() / 4)
        lower, upper = (
            estimate_noise_power(
                mixture_power, delayed_power @ each, partial(torch.mean, dim=0)
            )
            for each in (
                _MAX_ECHO_RATIO * (path + self._tail_matrix @ path),
                _MIN_ECHO_RATIO * main_path,
            )
        )
        # The estimate moves only as far as is needed to lie between the two bounds.
        width = (upper - lower).sum().clamp(min=1e-9)
        current = lower.lerp(upper, ((self.noise_power - lower).sum() / width).clamp(0, 1))
        if abs(self.estimate.snr + float(power_to_db(current.sum()))) > _RESET_THRESHOLD_DB:
            self._update_count = 0
        self._update_count = min(self._update_count + 1, _NOISE_TIME_CONSTANT)
        self.noise_power = self.noise_power.lerp(current, 1 / self._update_count)

    def _measure_powers(self, wave: Wave) -> Tensor:
        # The two outer frames on each side overlap the padding.
        powers = self._filterbank.measure_band_powers(torch.from_numpy(wave))[2:-2]
        return F.avg_pool1d(powers.T, _POOLED_FRAMES).T

    def _fit_echo_path(self, mixture_power: Tensor, delayed_power: Tensor) -> Tensor:
        """Return the fraction of the power that returns at each delay, longest first.

        The regression is on differences of power, which are zero for a stationary noise.
        """
        powers = torch.cat([delayed_power, mixture_power.unsqueeze(2)], dim=2)
        weights = 1 / (smooth_frames(mixture_power, 3.0) + _QUIET_BAND_POWER)
        deltas = (
            ((powers[2:] - powers[:-2]) * weights[1:-1, :, None]).flatten(0, 1).double()
        )
        covariance = self._covariance
        covariance += (deltas.T @ deltas).numpy() - covariance / _ECHO_TIME_CONSTANT
        ridge = np.diag(1e-6 * covariance.diagonal()[:-1] + 1e-3)
        factor = np.linalg.cholesky(covariance[:-1, :-1] + ridge)
        target = solve_triangular(factor, covariance[:-1, -1], lower=True)
        return delayed_power.new_tensor(nnls(factor.T, target)[0])
