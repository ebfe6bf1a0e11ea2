import numpy as np
import pytest
import scipy.signal
import soundfile
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.environment import Environment, parse_snr_profile
from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, compute_rms_db
from espnet_lombard.audio.noise import SYNTHETIC_NOISES, generate_noise
from espnet_lombard.audio.noise_loop import Noise, load_noise
from espnet_lombard.audio.room import load_room
from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.fingerprint import create_rng


def create_white_environment(snr):
    noise = Noise.from_wave(generate_noise("white", FS, create_rng(0), 4), FS)
    return Environment(noise, parse_snr_profile(snr, LombardRules()))


def test_mixer_noise_level_is_independent_of_speech_level():
    for speech in (generate_vowel(), 3 * generate_vowel()):
        noise = create_white_environment(-10).create_mixer().mix_speech(speech) - speech
        assert compute_rms_db(noise) == pytest.approx(NORMAL_LEVEL_DB + 10, abs=0.2)


def test_mixer_profile_is_independent_of_speech_length():
    environment = create_white_environment([[0, None], [0.5, "snr0"]]).create_mixer(FS)
    for size in (FS, FS + 4000):
        assert np.flatnonzero(environment.render_noise(size))[0] == FS // 2


@pytest.mark.parametrize(
    "snr", ["loud", float("nan"), -100, [], [[0.2, 0]], [[0, 0], [1, 5]], [[0, "x"]], [3]]
)
def test_parse_snr_profile_rejects_invalid_snr(snr):
    with pytest.raises(InputError, match="SNR"):
        create_white_environment(snr)


@pytest.mark.parametrize("name", SYNTHETIC_NOISES)
def test_generate_noise_depends_only_on_seed(name):
    first, again, other = (generate_noise(name, FS, create_rng(n), 1) for n in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_split_in_half_shares_no_segment_at_any_shift():
    first, second = create_white_environment(0).noise.split_in_half()
    correlation = scipy.signal.correlate(first.loop, second.loop)
    assert np.abs(correlation).max() < 0.05 * np.square(first.loop).sum()


@pytest.mark.parametrize(
    "suffix, subtype",
    [("wav", "PCM_24"), ("flac", "PCM_24"), ("ogg", "VORBIS"), ("mp3", None)],
)
def test_load_noise_loops_short_stereo_file_without_click(tmp_path, suffix, subtype):
    hum = 0.5 * np.sin(2 * np.pi * 111 * np.arange(24_100) / 48000)
    soundfile.write(tmp_path / f"hum.{suffix}", np.c_[hum, hum], 48000, subtype)
    noise = load_noise(tmp_path / f"hum.{suffix}", FS)
    wave = Environment(noise, ((0.0, 0.0),)).create_mixer().render_noise(2 * FS)
    assert compute_rms_db(wave) == pytest.approx(NORMAL_LEVEL_DB, abs=0.5)
    assert np.abs(np.diff(wave)).max() < 0.1 * np.abs(wave).max()


def test_noise_level_ignores_trailing_silence():
    noise = Noise.from_wave(
        np.pad(create_white_environment(0).create_mixer().render_noise(FS), (0, 3 * FS)), FS
    )
    assert compute_rms_db(noise.loop[1000:FS]) == pytest.approx(NORMAL_LEVEL_DB, abs=0.3)


@pytest.mark.parametrize(
    "wave, kept, cause",
    [
        (np.zeros(FS), None, "silent"),
        (np.full(FS, np.nan), None, "NaN"),
        (generate_vowel(), 30_000, "truncated"),
        (generate_vowel(), 10, "cannot be read"),
    ],
)
def test_load_noise_names_invalid_file(tmp_path, wave, kept, cause):
    path = tmp_path / "hall.wav"
    soundfile.write(path, wave, FS, "FLOAT")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=f"hall.wav.*{cause}"):
        load_noise(path, FS)


def test_room_adds_tail_without_delay_or_gain(tmp_path):
    response = np.pad(load_room(0.5, FS).response, (800, 0)) / 50
    soundfile.write(tmp_path / "room.wav", response, FS, "FLOAT")
    burst = np.pad(create_white_environment(0).create_mixer().render_noise(2 * FS), (0, FS))
    reverberant = load_room(tmp_path / "room.wav", FS).convolve_wave(burst)
    assert compute_rms_db(reverberant) == pytest.approx(compute_rms_db(burst), abs=0.5)
    assert compute_rms_db(reverberant[:100]) > NORMAL_LEVEL_DB - 6
    assert compute_rms_db(reverberant[2 * FS + 100 : 2 * FS + 900]) > NORMAL_LEVEL_DB - 15
