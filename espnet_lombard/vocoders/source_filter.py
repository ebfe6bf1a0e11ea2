"""Batched, differentiable source-filter synthesis, as in WORLD (Morise et al., 2016)."""

import torch
import torch.nn.functional as F
from torch import Tensor

# WORLD removes the mean of each 2 ms of noise, which keeps unvoiced frames from rumbling.
_NOISE_CUTOFF_HZ = 500.0
# A crossfade between filters of different phase modulates the harmonics, which is audible
# as roughness. So the filter is interpolated at this many points in each frame.
_SUBFRAME_COUNT = 4


def synthesize_source_filter(
    log_envelope: Tensor, aperiodicity: Tensor, f0: Tensor, fs: int, hop_length: int
) -> Tensor:
    """Filter a pulse train and white noise with the minimum-phase spectral envelope.

    The noise is the same in every call and for every item of the batch.

    Args:
        log_envelope: Natural log of the power spectrum (B, T_feats, n_fft // 2 + 1).
        aperiodicity: The noise's fraction of that power, in the same shape.
        f0: F0 in Hz (B, T_feats), which is positive in unvoiced frames too.
        fs: Sampling rate in Hz.
        hop_length: Frame shift in samples. Frames are centered on its multiples.

    Returns:
        Waveforms (B, T_feats * hop_length).
    """
    sample_count, n_fft = f0.size(1) * hop_length, 2 * (log_envelope.size(2) - 1)
    samples = torch.arange(sample_count, device=f0.device)
    shift = max(hop_length // _SUBFRAME_COUNT, 1)
    power, aperiodicity, phase = (
        _interpolate_frames(values, samples[::shift] / hop_length)
        for values in (
            log_envelope.exp(),
            aperiodicity.clamp(1e-6, 1 - 1e-6),
            _compute_minimum_phase(log_envelope / 2),
        )
    )
    pulses = _generate_pulses(_interpolate_frames(f0[..., None], samples / hop_length) / fs)
    # Unlike a normal draw, a uniform one has a prefix that is independent of its length.
    noise = torch.rand(1, sample_count, generator=torch.Generator().manual_seed(0)).to(f0)
    window = torch.hann_window(2 * shift, device=f0.device)
    pulse_spectra, noise_spectra = (
        torch.fft.rfft(
            F.pad(source, (shift, shift - 1)).unfold(1, 2 * shift, shift) * window, n_fft
        )
        for source in (pulses[..., 0], (noise - 0.5) * 12**0.5)
    )
    hz = torch.fft.rfftfreq(n_fft, 1 / fs, device=f0.device)
    high_pass = (1 - (hz / _NOISE_CUTOFF_HZ).sinc().square()).sqrt()
    spectra = pulse_spectra * (power * (1 - aperiodicity)).sqrt()
    spectra = spectra + noise_spectra * (high_pass * (power * aperiodicity).sqrt())
    frames = torch.fft.irfft(spectra * torch.complex(phase.cos(), phase.sin()))
    size = (frames.size(1) - 1) * shift + n_fft
    wave = F.fold(frames.mT, (1, size), (1, n_fft), stride=(1, shift))
    return wave[:, 0, 0, shift : shift + sample_count]


def _interpolate_frames(values: Tensor, positions: Tensor) -> Tensor:
    """Sample `values` (B, T, C) at fractional frame indices (N,), as (B, N, C)."""
    indices = positions.long()
    following = values.index_select(1, (indices + 1).clamp(max=values.size(1) - 1))
    return values.index_select(1, indices).lerp(following, (positions - indices)[:, None])


def _generate_pulses(frequencies: Tensor) -> Tensor:
    """Return band-limited pulses of zero mean and unit power, for F0 / fs (B, T_wav, 1)."""
    phases = frequencies.double().cumsum(dim=1)
    distances = (phases - phases.round()).to(frequencies) / frequencies
    return (distances.sinc() - frequencies) * frequencies.rsqrt()


def _compute_minimum_phase(log_magnitude: Tensor) -> Tensor:
    """Return the unwrapped phase (B, T, n_fft // 2 + 1), by cepstral folding."""
    cepstrum = torch.fft.irfft(log_magnitude)
    n_fft = cepstrum.size(-1)
    return torch.fft.rfft(2 * cepstrum[..., : n_fft // 2], n_fft).imag
