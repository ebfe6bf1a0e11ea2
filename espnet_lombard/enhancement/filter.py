"""The enhancement filter, which redistributes speech power over time and frequency."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor, nn

from espnet_lombard.audio.levels import (
    NORMAL_LEVEL_DB,
    Decibels,
    Seconds,
    Wave,
    apply_gain,
    compute_active_level_db,
    match_level,
)
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.audio.room import Room
from espnet_lombard.enhancement.context import (
    ContextEncoder,
    compute_passband_gains,
    compute_room_inputs,
)
from espnet_lombard.enhancement.filterbank import (
    MelFilterbank,
    compute_broadband_snr,
    estimate_noise_power,
)
from espnet_lombard.enhancement.inputs import INPUT_SIZE, build_inputs
from espnet_lombard.features.smoothing import smooth_frames
from espnet_lombard.utils.batching import map_groups, round_up
from espnet_lombard.utils.devices import get_max_batch_size
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.settings import Settings
from espnet_lombard.utils.state_dict import StateDict, load_state_dict, read_state_dict

# Smoothing keeps the filter from fitting one realization of the noise.
_NOISE_SMOOTHING: Seconds = 0.15
_MAX_GAIN_DB: Decibels = 30.0
# A band this far below normal speech holds only vocoder noise, which is attenuated.
_GATE_RANGE_DB = (-58.0, -35.0)
_GATE_GAIN_DB: Decibels = -15.0
# The depth is full at this distance below the SNR that counts as quiet.
_DEPTH_RAMP_DB: Decibels = 10.0
# Faster changes of gain are audible as roughness.
_GAIN_SMOOTHING_FRAMES = 0.8
# In frames. Each waveform is padded to a multiple, and those of equal length are batched.
_LENGTH_MULTIPLE = 32
# Gain in dB by frequency in Hz. A filter leaves too much of other talkers' power there.
_RECORDING_BANDPASS = {100: -24, 400: 0, 5000: 0, 7500: -9}


class FilterSize(Settings):
    """The dimensions of the filter.

    Attributes:
        bands: The number of mel bands.
        units: The width of the MLP.
        context_channels: The width of the `ContextEncoder`; 0 omits it.
    """

    STORED_NAME = "StyleSize"
    ADDED_FIELDS = ("context_channels",)

    bands: int = Field(24, ge=8, le=64)
    units: int = Field(48, ge=1, le=1024)
    context_channels: int = Field(48, ge=0, le=1024)


@dataclass(frozen=True)
class FilterInput:
    """Speech, and the environment for which it is filtered.

    Attributes:
        wave: Speech at the normal level (T_wav,).
        noise_power: Band powers (T, n_bands). The last frame is held, so T may be 1.
        gain_db: The gain with which the result will be played; a number or (T_wav,).
        room: The loudspeaker and the room, if they are known.
        is_recording: The talker is not the voice's, so a band-pass precedes the filter.
    """

    wave: Wave
    noise_power: Tensor
    gain_db: Wave | Decibels = 0.0
    room: Room | None = None
    is_recording: bool = False


@dataclass(frozen=True)
class FilterOutput:
    """The output of `EnhancementFilter.forward`.

    Attributes:
        wave: The filtered speech (T_wav,), at the power of the input.
        gains_db: The band gains before smoothing (T, n_bands).
        offset_db: What was subtracted from all gains to preserve the power (1, 1).
    """

    wave: Tensor
    gains_db: Tensor
    offset_db: Tensor


class EnhancementFilter(nn.Module):
    """An MLP that predicts each band's gain in each frame from local speech and noise.

    All bands share its weights, so it generalizes to unseen noise spectra.

    Args:
        fs: Sampling rate in Hz.
        size: The dimensions of the network.

    Attributes:
        max_depth: The depth of `forward` to which a depth of 1 corresponds at inference.
    """

    max_depth: Tensor

    def __init__(self, fs: int, size: FilterSize) -> None:
        super().__init__()
        self.filterbank = MelFilterbank(fs, size.bands)
        self.input = nn.Linear(INPUT_SIZE, size.units)
        self.band_embed = nn.Parameter(torch.zeros(size.bands, size.units))
        self.hidden = nn.Linear(size.units, size.units)
        self.output = nn.Linear(size.units, 1, bias=False)
        nn.init.zeros_(self.output.weight)
        self.register_buffer("max_depth", torch.tensor(1.0))
        self.context = None
        if size.context_channels:
            self.context = ContextEncoder(size.bands, size.context_channels, size.units)
        self._noise_sigma = _NOISE_SMOOTHING * self.filterbank.frame_rate

    @classmethod
    def load(cls, path: Path, fs: int) -> Self:
        """Load a frozen filter for speech at `fs` Hz."""
        weights = read_state_dict(path)
        with prefix_errors(path):
            return cls.from_state_dict(weights, fs).requires_grad_(False)

    @classmethod
    def from_state_dict(cls, weights: StateDict, fs: int) -> Self:
        """Build a filter of the size that `weights` have, for speech at `fs` Hz."""
        if "band_embed" not in weights:
            raise InputError("not an enhancement filter: it has no band_embed")
        bands, units = weights["band_embed"].shape
        channels = len(weights.get("context.encoder.0.bias", ()))
        size = {"bands": bands, "units": units, "context_channels": channels}
        load_state_dict(model := cls(fs, FilterSize.parse(size)), weights, ("max_depth",))
        return model

    def estimate_noise(self, mixture: Wave | Tensor, speech: Wave | Tensor) -> Tensor:
        """Estimate the masker, which includes reverberation.

        Args:
            mixture: What arrived at the listener (T_wav,) or (B, T_wav).
            speech: What was played, in the same shape.

        Returns:
            Band powers relative to normal speech (T, n_bands) or (B, T, n_bands).
        """
        powers = (
            self.filterbank.measure_band_powers(torch.as_tensor(wave).to(self.band_embed))
            for wave in (mixture, speech)
        )
        return estimate_noise_power(
            next(powers), next(powers), lambda each: smooth_frames(each, self._noise_sigma)
        )

    @torch.inference_mode()
    def enhance_batch(
        self,
        items: Sequence[FilterInput],
        depth: float = 1.0,
        quiet_snr: Decibels | None = None,
    ) -> list[Wave]:
        """Filter speech for a noise, without changing its power.

        Args:
            items: The speech and the environments.
            depth: The strength, from 0 (identity) to 1.
            quiet_snr: If given, the depth fades to zero as the SNR rises to this value in
                dB. The SNR is that of normal speech, so it is independent of the gain.

        Returns:
            A waveform (T_wav,) for each item.
        """
        return map_groups(
            lambda group: self._enhance_group(group, depth, quiet_snr),
            items,
            lambda item: (self._get_padded_length(item), id(item.room), item.is_recording),
            get_max_batch_size(self.band_embed.device),
        )

    def enhance_for_mixer(self, wave: Wave, mixer: Mixer, depth: float) -> Wave:
        """Filter speech (T_wav,) of any level for the noise that one mixture reveals."""
        gain_db = compute_active_level_db(wave, mixer.noise.fs) - NORMAL_LEVEL_DB
        noise_power = self.estimate_noise(mixer.mix_speech(wave), wave)
        normal = apply_gain(wave, -gain_db)
        item = FilterInput(normal, noise_power, gain_db, mixer.room)
        return apply_gain(self.enhance_batch([item], depth)[0], gain_db)

    def forward(
        self,
        wave: Tensor,
        noise_power: Tensor,
        depth: Tensor | float = 1.0,
        response: Tensor | None = None,
    ) -> FilterOutput:
        """Filter speech differentiably. Every tensor may have a leading batch dimension.

        Args:
            wave: Speech at the normal level (T_wav,).
            noise_power: Band powers relative to that level (T, n_bands).
            depth: The strength, from 0 (identity) to 1; a number or (T, 1).
            response: The impulse response to the listener (T_rir,), if it is known.
        """
        stft = self.filterbank.compute_stft(wave)
        powers = self.filterbank.sum_band_powers(stft)
        hidden = self.input(build_inputs(powers, noise_power)) + self.band_embed
        if self.context:
            room_inputs = compute_room_inputs(self.filterbank, powers, response)
            hidden = hidden + self.context(powers, noise_power, room_inputs)
        hidden = F.silu(hidden)
        hidden = hidden + F.silu(self.hidden(hidden))
        gains_db = _MAX_GAIN_DB * self.output(hidden)[..., 0].tanh()
        offset_db = _compute_power_change_db(powers, gains_db)
        low, high = _GATE_RANGE_DB
        gate = ((10 * smooth_frames(powers, 1.0).log10() - low) / (high - low)).clamp(0, 1)
        gains_db = (gains_db - offset_db) * gate
        gated_db = gains_db + _GATE_GAIN_DB * (1 - gate)
        applied_db = smooth_frames(gated_db, _GAIN_SMOOTHING_FRAMES) * depth
        if isinstance(depth, Tensor):
            # The filtered frames keep their own power, and lose none to unfiltered ones.
            weights = depth / depth.amax(dim=-2, keepdim=True).clamp(min=1e-6) + 1e-6
            change_db = _compute_power_change_db(
                stft.abs().square() * weights, applied_db @ self.filterbank.weights
            )
            applied_db = applied_db - weights * change_db
        filtered = self.filterbank.apply_band_gains(stft, applied_db, wave.size(-1))
        scale = wave.norm(dim=-1, keepdim=True) / filtered.norm(dim=-1, keepdim=True)
        return FilterOutput(filtered * scale, gains_db, offset_db)

    def _compute_frame_inputs(
        self, item: FilterInput, frame_count: int, depth: float, quiet_snr: Decibels | None
    ) -> tuple[Tensor, Tensor]:
        """Return the noise over the played speech (T, n_bands), and depths (T, 1)."""
        frames = np.arange(frame_count)
        noise_power = item.noise_power[frames.clip(max=len(item.noise_power) - 1)]
        noise_power = noise_power.to(self.band_embed)
        starts = (frames * self.filterbank.hop_length).clip(max=len(item.wave) - 1)
        gains_db = noise_power.new_tensor(
            np.broadcast_to(item.gain_db, len(item.wave))[starts]
        )
        depths = torch.full_like(gains_db, depth)
        if quiet_snr is not None:
            snrs = compute_broadband_snr(noise_power)
            depths *= ((quiet_snr - snrs) / _DEPTH_RAMP_DB).clamp(0, 1)
        curves = smooth_frames(torch.stack([depths, gains_db], dim=1), self._noise_sigma)
        return noise_power / 10 ** (curves[:, 1:] / 10), curves[:, :1]

    def _enhance_group(
        self, items: Sequence[FilterInput], depth: float, quiet_snr: Decibels | None
    ) -> list[Wave]:
        """Filter items that have the same padded length, room and `is_recording`."""
        size, room = self._get_padded_length(items[0]), items[0].room
        frame_count = size // self.filterbank.hop_length + 1
        pairs = [
            self._compute_frame_inputs(i, frame_count, depth, quiet_snr) for i in items
        ]
        noise_power, depths = map(torch.stack, zip(*pairs, strict=True))
        is_filtered = depths.flatten(1).any(dim=1).tolist()
        if not any(is_filtered):
            return [item.wave.copy() for item in items]
        padded = np.stack([np.pad(item.wave, (0, size - len(item.wave))) for item in items])
        response = depths.new_tensor(room.response)[None] if room else None
        waves = depths.new_tensor(padded)
        if items[0].is_recording:
            waves = self._apply_bandpass(waves, depths)
        waves = self(waves, noise_power, depths * self.max_depth, response).wave
        if response is not None and self.context:
            # Training would equalize a loudspeaker, which wastes power outside its band.
            gains_db = compute_passband_gains(self.filterbank, response[0]) * depths
            stft = self.filterbank.compute_stft(waves)
            waves = self.filterbank.apply_band_gains(stft, gains_db, size)
        return [
            match_level(wave[: len(item.wave)], item.wave) if flag else item.wave.copy()
            for item, wave, flag in zip(
                items, waves.cpu().numpy(), is_filtered, strict=True
            )
        ]

    def _apply_bandpass(self, waves: Tensor, depths: Tensor) -> Tensor:
        """Filter (B, T_wav) at about its own power, with strengths (B, T, 1)."""
        corners, corner_gains = zip(*_RECORDING_BANDPASS.items(), strict=True)
        curve = np.interp(np.log(self.filterbank.centers), np.log(corners), corner_gains)
        stft, gains_db = self.filterbank.compute_stft(waves), waves.new_tensor(curve)
        offset_db = _compute_power_change_db(
            self.filterbank.sum_band_powers(stft), gains_db
        )
        gains_db = (gains_db - offset_db) * depths
        return self.filterbank.apply_band_gains(stft, gains_db, waves.size(-1))

    def _get_padded_length(self, item: FilterInput) -> int:
        return round_up(len(item.wave), _LENGTH_MULTIPLE * self.filterbank.hop_length)


def _compute_power_change_db(powers: Tensor, gains_db: Tensor) -> Tensor:
    """Return the change (1, 1) of the sum of `powers` (T, F) under gains (T, F)."""
    fractions = powers / powers.sum(dim=(-2, -1), keepdim=True)
    return 10 * (fractions * 10 ** (gains_db / 10)).sum(dim=(-2, -1), keepdim=True).log10()
