"""The WORLD vocoder."""

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from torch import Tensor, nn

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.pitch import F0_RANGE_HZ
from espnet_lombard.features.smoothing import smooth_frames
from espnet_lombard.features.voice_settings import Features
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.utils.errors import InputError
from espnet_lombard.vocoders.base import Vocoder
from espnet_lombard.vocoders.source_filter import synthesize_source_filter

# WORLD codes the aperiodicity at the multiples of this frequency.
_APERIODICITY_STEP_HZ = 3000
# Its fixed values at 0 Hz and at the Nyquist frequency.
_EDGE_APERIODICITIES_DB = (-60.0, 0.0)


class WorldVocoder(nn.Module, Vocoder):
    """Synthesizes `WorldFeatures`."""

    name = "world"
    envelope_basis: Tensor
    detail_basis: Tensor
    aperiodicity_basis: Tensor

    def __init__(self, features: Features) -> None:
        super().__init__()
        if not isinstance(features, WorldFeatures):
            raise InputError(
                f"WORLD requires `feats: {{type: world}}`, got {features.type}"
            )
        self._features = features
        (bins, bands), identity = features.mel_axes, np.eye(features.n_bands)
        from scipy.interpolate import make_interp_spline  # The import takes 0.2 s.

        knots = _APERIODICITY_STEP_HZ * np.arange(features.odim - features.n_bands)
        knots[-1], hz = features.fs // 2, np.fft.rfftfreq(features.n_fft, 1 / features.fs)
        for name, matrix in {
            "envelope_basis": make_interp_spline(bands, identity, k=3, axis=1)(bins),
            "detail_basis": identity - gaussian_filter1d(identity, features.n_bands / 16),
            "aperiodicity_basis": [np.interp(hz, knots, r) for r in np.eye(len(knots))],
        }.items():
            self.register_buffer(name, torch.tensor(np.array(matrix)).float(), False)

    def forward(self, feats: Tensor, sharpen: float = 0.0) -> Tensor:
        """Synthesize differentiably.

        Args:
            feats: Denormalized features (B, T_feats, odim).
            sharpen: Restores the formant contrast that over-smoothed predictions lack.

        Returns:
            Waveforms (B, T_feats * hop_length).
        """
        features = self._features
        bands, log_f0, voicing, coded_db = feats.tensor_split(
            [features.n_bands + offset for offset in range(3)], dim=2
        )
        original = bands @ self.envelope_basis
        sharpened = (bands + sharpen * bands @ self.detail_basis) @ self.envelope_basis
        log_ratio = original.logsumexp(2, True) - sharpened.logsumexp(2, True)
        low_db, high_db = (torch.full_like(log_f0, db) for db in _EDGE_APERIODICITIES_DB)
        knots_db = torch.cat([low_db, coded_db.clamp(max=-1), high_db], dim=2)
        aperiodicity = 10 ** (knots_db @ self.aperiodicity_basis / 10)
        return synthesize_source_filter(
            sharpened + log_ratio,
            aperiodicity.where(voicing > 0.5, 1.0),
            smooth_frames(log_f0, 1.0)[..., 0].exp().clamp(*F0_RANGE_HZ),
            features.fs,
            features.hop_length,
        )

    def synthesize_wave(self, feats: Frames, sharpen: float = 0.0) -> Wave:
        """Convert features (T_feats, odim) to a waveform (T_feats * hop_length,)."""
        return self(self.envelope_basis.new_tensor(feats)[None], sharpen)[0].cpu().numpy()
