import numpy as np
import torch
from helpers.signals import FS

from espnet_lombard.audio.room import Room, load_room
from espnet_lombard.enhancement.context import compute_room_inputs
from espnet_lombard.enhancement.filterbank import MelFilterbank

FILTERBANK = MelFilterbank(FS, 24)
POWERS = torch.cat([torch.full((50, 24), 0.04), torch.zeros(50, 24)])


def compute_inputs(room):
    return compute_room_inputs(FILTERBANK, POWERS, torch.tensor(room.response))


def test_compute_room_inputs_is_zero_for_unit_impulse():
    assert compute_inputs(Room(np.ones(1, np.float32))).abs().max() < 1e-3
    assert not compute_room_inputs(FILTERBANK, POWERS, None).any()


def test_compute_room_inputs_marks_frames_that_reverberation_masks():
    masking = compute_inputs(load_room(2.0, FS, -5))[..., 2]
    assert masking[:5].max() < 0.01 and masking[55:].min() > 1


def test_compute_room_inputs_marks_bands_outside_loudspeaker_band():
    horn = Room(np.ones(1, np.float32)).limit_bandwidth(FS, 500, 3000)
    gains = compute_inputs(horn)[0, :, 0]
    assert gains[0] < -2 and gains[-1] < -2 and gains[10].abs() < 0.3
