"""pyworld's own synthesis, with which release 0.1.0 made the stored waveforms."""

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d

from espnet_lombard.features.pitch import F0_RANGE_HZ, pyworld
from espnet_lombard.vocoders.base import Vocoder


class PyworldVocoder(Vocoder):
    name = "pyworld"

    def __init__(self, features):
        self._features = features

    def synthesize_wave(self, feats, sharpen=0.0):
        features = self._features
        log_envelope, log_f0, voicing, coded_aperiodicity = np.split(
            feats.astype(np.float64), features.n_bands + np.arange(3), axis=1
        )
        bins, bands = features.mel_axes
        detail = log_envelope - gaussian_filter1d(
            log_envelope, features.n_bands / 16, axis=1
        )
        original, sharpened = (
            np.exp(make_interp_spline(bands, values, k=3, axis=1)(bins))
            for values in (log_envelope, log_envelope + sharpen * detail)
        )
        envelope = sharpened * (original.sum(axis=1) / sharpened.sum(axis=1))[:, None]
        f0 = np.exp(gaussian_filter1d(log_f0[:, 0], 1.0)).clip(*F0_RANGE_HZ)
        # WORLD treats a frame as unvoiced if its bands average more than -0.5 dB.
        coded_aperiodicity = np.ascontiguousarray(coded_aperiodicity.clip(max=-1))
        wave = pyworld.synthesize(
            f0 * (voicing[:, 0] > 0.5),
            np.ascontiguousarray(envelope),
            pyworld.decode_aperiodicity(coded_aperiodicity, features.fs, features.n_fft),
            features.fs,
            1000 * features.hop_length / features.fs,
        )
        return wave.astype(np.float32)
