"""The impulse response between the loudspeaker and the listener."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import Decibels, Seconds, Wave, db_to_amplitude
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.fingerprint import create_rng

DEFAULT_DRR_DB: Decibels = 3.0
# Later reflections mask the speech, and earlier ones reinforce it (ISO 3382's C50).
EARLY_DURATION: Seconds = 0.05
_MAX_ABSOLUTE_DRR_DB: Decibels = 30.0
_MIN_RT60: Seconds = 0.05
_MAX_RT60: Seconds = 10.0
_FIRST_REFLECTION_DELAY: Seconds = 0.005
_ONSET_MARGIN: Seconds = 0.001
_LOUDSPEAKER_DECAY: Seconds = 0.03
_SPEECH_BAND_HZ = (200, 4000)


@dataclass(frozen=True)
class Room:
    """A room with no delay and unit gain in the speech band, so that it preserves the SNR.

    Attributes:
        response: Impulse response (T_rir,).
    """

    response: Wave

    @classmethod
    def from_wave(cls, wave: Wave, fs: int) -> Self:
        """Trim and normalize a recorded impulse response (T_rir,) at `fs` Hz."""
        if not wave.any():
            raise InputError("the impulse response is silent")
        onset = int(np.argmax(np.abs(wave) >= np.abs(wave).max() / 2))
        response = wave[max(onset - round(_ONSET_MARGIN * fs), 0) :]
        if (duration := len(response) / fs) > _MAX_RT60:
            raise InputError(
                f"an impulse response may last {_MAX_RT60:g} s at most, got {duration:.1f}"
            )
        return cls(_normalize_gain(response, fs))

    @classmethod
    def from_rt60(
        cls, rt60: Seconds, fs: int, rng: np.random.Generator, drr_db: Decibels
    ) -> Self:
        """Create a direct sound that is followed by exponentially decaying noise.

        Args:
            rt60: Reverberation time in seconds.
            fs: Sampling rate in Hz.
            rng: The source of the reverberant tail.
            drr_db: Direct-to-reverberant energy ratio in dB.
        """
        if not _MIN_RT60 <= rt60 <= _MAX_RT60:
            raise InputError(
                f"room: RT60 must be between {_MIN_RT60:g} and {_MAX_RT60:g} s, got {rt60}"
            )
        if not abs(drr_db) <= _MAX_ABSOLUTE_DRR_DB:
            raise InputError(
                f"room_drr must be within {_MAX_ABSOLUTE_DRR_DB:g} dB of 0, got {drr_db}"
            )
        times = np.arange(int(rt60 * fs)) / fs
        response = rng.standard_normal(len(times)) * 1000 ** (-times / rt60)
        response[times < _FIRST_REFLECTION_DELAY] = 0
        response[0] = np.linalg.norm(response) * db_to_amplitude(drr_db)
        return cls(_normalize_gain(response.astype(np.float32), fs))

    def limit_bandwidth(self, fs: int, low_hz: float, high_hz: float) -> Self:
        """Return this room behind a loudspeaker that passes `low_hz` to `high_hz`."""
        from scipy.signal import butter, sosfilt

        band_pass = butter(4, (low_hz, high_hz), "bandpass", fs=fs, output="sos")
        padded = np.pad(self.response, (0, round(_LOUDSPEAKER_DECAY * fs)))
        return type(self)(_normalize_gain(sosfilt(band_pass, padded), fs))

    def compute_late_fraction(self, fs: int) -> float:
        """Return the fraction of the energy that arrives after EARLY_DURATION."""
        energies = np.square(self.response)
        return float(energies[round(EARLY_DURATION * fs) :].sum() / energies.sum())

    def convolve_wave(self, wave: Wave) -> Wave:
        """Return a waveform (T_wav,) with reverberation, truncated to (T_wav,)."""
        # The import of scipy.signal, for its fftconvolve, takes 0.5 s.
        response = self.response[: len(wave)]
        n_fft = next_fast_len(len(wave) + len(response) + 1, real=True)
        return irfft(rfft(wave, n_fft) * rfft(response, n_fft), n_fft)[: len(wave)].astype(
            np.float32
        )


def _normalize_gain(response: Wave, fs: int) -> Wave:
    n_fft, (low_hz, high_hz) = max(len(response), fs), _SPEECH_BAND_HZ
    hz = np.fft.rfftfreq(n_fft, 1 / fs)
    band = np.fft.rfft(response, n_fft)[(hz > low_hz) & (hz < high_hz)]
    return (response / np.sqrt(np.mean(np.abs(band) ** 2))).astype(np.float32)


def load_room(room: Seconds | str | Path, fs: int, drr_db: Decibels | None = None) -> Room:
    """Create a synthetic room, or load a recorded impulse response.

    Args:
        room: RT60 in seconds, or the path of an impulse response.
        fs: Sampling rate in Hz.
        drr_db: Direct-to-reverberant ratio of a synthetic room in dB.
    """
    if not isinstance(room, str | Path):
        drr_db = DEFAULT_DRR_DB if drr_db is None else drr_db
        return Room.from_rt60(float(room), fs, create_rng("room"), drr_db)
    if drr_db is not None:
        raise InputError(f"room_drr={drr_db} requires an RT60 as `room`, got '{room}'")
    wave = read_audio(Path(room), fs)
    with prefix_errors(room):
        return Room.from_wave(wave, fs)


def load_optional_room(
    room: Seconds | str | Path | None, fs: int, drr_db: Decibels | None
) -> Room | None:
    """Return `load_room(room, fs, drr_db)`, or None if `room` is None."""
    if room is not None:
        return load_room(room, fs, drr_db)
    if drr_db is not None:
        raise InputError(f"room_drr={drr_db} requires `room`")
    return None
