"""Objective measures of intelligibility and quality."""

import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import pystoi
from speechmos import dnsmos

from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Wave

_ESTOI_FS = 10000
_NORMAL_SPEECH_SPL = 65.0


def compute_estoi(speech: Wave, mixture: Wave, fs: int) -> float | None:
    """Return the ESTOI of `mixture` (T_wav,) against `speech` (T_wav,), at `fs` Hz.

    The result is None for less than 0.4 s of speech.
    """
    speech, mixture = (resample_wave(wave, fs, _ESTOI_FS) for wave in (speech, mixture))
    with warnings.catch_warnings(record=True, action="always") as length_warnings:
        value = pystoi.stoi(speech, mixture, _ESTOI_FS, extended=True)
    # pystoi adds unseeded noise, which changes the last digit.
    return None if length_warnings else round(float(value), 6)


def compute_haspi(speech: Wave, mixture: Wave, fs: int) -> float:
    """Return HASPI version 2 (Kates and Arehart, 2021) for normal hearing, from 0 to 1.

    Args:
        speech: The reference (T_wav,). Normal speech is taken to be 65 dB SPL.
        mixture: That speech in the room and the noise (T_wav,).
        fs: Sampling rate in Hz.
    """
    from clarity.evaluator.haspi import haspi_v2
    from clarity.utils.audiogram import AUDIOGRAM_REF

    np.random.seed(0)  # The model adds dither from the global generator.
    full_scale_spl = _NORMAL_SPEECH_SPL - NORMAL_LEVEL_DB
    reference, processed = speech.astype(np.float64), mixture.astype(np.float64)
    return float(haspi_v2(reference, fs, processed, fs, AUDIOGRAM_REF, full_scale_spl)[0])


class Dnsmos(dnsmos.DNSMOS):
    """DNSMOS on one thread, as a job requires."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.onnx_sess, self.p808_onnx_sess = (
            onnxruntime.InferenceSession(
                Path(dnsmos.__file__).with_name("dnsmos_models") / name, options
            )
            for name in ("sig_bak_ovr.onnx", "model_v8.onnx")
        )

    def predict_overall(self, speech: Wave, fs: int) -> float:
        """Return the P.835 overall MOS of noise-free speech (T_wav,) at `fs` Hz."""
        wave = resample_wave(speech, fs, dnsmos.SR).clip(-1, 1)
        return float(self(wave, dnsmos.SR, False)["ovrl_mos"])

    def predict_p808(self, speech: Wave, fs: int) -> float:
        """Return the P.808 MOS of speech (T_wav,) at `fs` Hz, skipping the P.835 model."""
        wave, rate = resample_wave(speech, fs, dnsmos.SR).clip(-1, 1), dnsmos.SR
        doubling_count = max(np.ceil(np.log2(dnsmos.INPUT_LENGTH * rate / len(wave))), 0)
        wave = np.tile(wave, 2 ** int(doubling_count))
        starts = rate * np.arange(max(len(wave) // rate - 9, 1))
        windows = np.array([self.audio_melspec(wave[i : i + 9 * rate]) for i in starts])
        return float(np.mean(self.p808_onnx_sess.run(None, {"input_1": windows})))
