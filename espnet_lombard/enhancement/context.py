"""The filter's inputs that describe the SNR, the room and the surrounding speech."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchaudio.functional import fftconvolve

from espnet_lombard.audio.levels import Decibels
from espnet_lombard.audio.room import EARLY_DURATION
from espnet_lombard.enhancement.filterbank import MelFilterbank, power_to_db

_PASSBAND_MARGIN_DB: Decibels = 6.0
_MIN_STOPBAND_GAIN_DB: Decibels = -25.0
_ROOM_GAIN_SCALE_DB: Decibels = 8.0
_SNR_RANGE_DB = (-30.0, 25.0)
_ROOM_INPUT_SIZE = 3
_LOCAL_INPUT_SIZE = _ROOM_INPUT_SIZE + 3
_ENCODED_SIZE = 6


class ContextEncoder(nn.Module):
    """Embeds each band's SNR and reverberation, and 200 ms of the whole spectrum.

    Args:
        n_bands: The number of bands.
        channels: The width of the convolutions.
        output_size: The size of the embedding.
    """

    def __init__(self, n_bands: int, channels: int, output_size: int) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv1d(n_bands * _LOCAL_INPUT_SIZE, channels, 1),
            nn.SiLU(),
            nn.Conv1d(channels, channels, 5, padding="same", dilation=2),
            nn.SiLU(),
            nn.Conv1d(channels, channels, 5, padding="same", dilation=6),
            nn.SiLU(),
            nn.Conv1d(channels, n_bands * _ENCODED_SIZE, 1),
        )
        input_size = _LOCAL_INPUT_SIZE + _ENCODED_SIZE
        self.output = nn.Linear(input_size, output_size, bias=False)

    def forward(self, powers: Tensor, noise_power: Tensor, room_inputs: Tensor) -> Tensor:
        """Compute the embedding. Every tensor may have a leading batch dimension.

        Args:
            powers: Band powers of the speech (T, n_bands).
            noise_power: Band powers of the noise (T, n_bands).
            room_inputs: The result of `compute_room_inputs` (T, n_bands, 3).

        Returns:
            Embedding (T, n_bands, output_size).
        """
        speech_db = power_to_db(powers)
        # Where the loudspeaker is weak, the speech competes with a stronger noise.
        noise_db = power_to_db(noise_power) - _ROOM_GAIN_SCALE_DB * room_inputs[..., 0]
        levels = (
            (speech_db + 30) / 12,
            (noise_db.clamp(max=15) + 18) / 10,
            (speech_db - noise_db).clamp(*_SNR_RANGE_DB) / 12,
        )
        local = torch.cat([room_inputs, torch.stack(levels, dim=-1)], dim=-1)
        encoded = self.encoder(local.flatten(-2).mT).mT.unflatten(-1, (-1, _ENCODED_SIZE))
        return self.output(torch.cat([local, encoded], dim=-1))


def compute_passband_gains(filterbank: MelFilterbank, response: Tensor) -> Tensor:
    """Return gains in dB (1, n_bands) that cut the stopbands of `response` (T_rir,)."""
    gains_db = power_to_db(_measure_decay(filterbank, response).sum(dim=0, keepdim=True))
    return (gains_db + _PASSBAND_MARGIN_DB).clamp(_MIN_STOPBAND_GAIN_DB, 0)


def _measure_decay(filterbank: MelFilterbank, response: Tensor) -> Tensor:
    """Return band energies (T, n_bands) that sum to 1 over T for a unit impulse."""
    impulse, decay = (
        filterbank.measure_band_powers(F.pad(each, (filterbank.n_fft, filterbank.n_fft)))
        for each in (response.new_ones(1), response)
    )
    return decay / impulse.sum(dim=0)


def compute_room_inputs(
    filterbank: MelFilterbank, powers: Tensor, response: Tensor | None
) -> Tensor:
    """Describe a loudspeaker and a room. Both tensors may have a leading batch dimension.

    Args:
        filterbank: The bands.
        powers: Band powers of the speech (T, n_bands).
        response: Impulse response (T_rir,). None is a unit impulse.

    Returns:
        Each band's gain, its fraction of late reverberation, and how far that reverberation
        masks each frame (T, n_bands, 3). All are zero for a unit impulse.
    """
    if response is None:
        return powers.new_zeros(*powers.shape, _ROOM_INPUT_SIZE)
    decay = _measure_decay(filterbank, response)
    gains = decay.sum(dim=-2, keepdim=True)
    late = decay[..., filterbank.n_fft // filterbank.hop_length :, :] / (gains + 1e-5)
    late[..., : round(EARLY_DURATION * filterbank.frame_rate), :] = 0
    frame_count = powers.size(-2)
    tail = fftconvolve(powers.mT, late[..., :frame_count, :].mT)[..., :frame_count].mT
    inputs = (
        power_to_db(gains).clamp(min=-30) / _ROOM_GAIN_SCALE_DB,
        2 * late.sum(dim=-2, keepdim=True),
        (power_to_db(powers + tail.clamp(min=0)) - power_to_db(powers)) / 10,
    )
    return torch.stack(torch.broadcast_tensors(*inputs), dim=-1)
