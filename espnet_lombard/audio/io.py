"""Audio files and sampling rate conversion."""

import errno
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from numbers import Real
from pathlib import Path
from typing import IO

import numpy as np
import soundfile
import soxr
from numpy.typing import ArrayLike

from espnet_lombard.audio.buffer import BLOCK_SIZE, concatenate_blocks, iterate_blocks
from espnet_lombard.audio.levels import Seconds, Wave
from espnet_lombard.audio.mp4 import MP4_SUFFIXES, transcode_mp4
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import write_atomically

type AudioSource = str | Path | tuple[ArrayLike, int]

_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3", ".m4a")
_MAX_HOURS = 4
_MAX_CHANNELS = 64
_MAX_FS = 768_000
# A WAV header that was written to a pipe declares at least this size in bytes.
_STREAMED_WAV_SIZE = 0x7FFF0000


def resample_wave(wave: Wave, fs: int, new_fs: int) -> Wave:
    """Resample a waveform (T_wav,) from `fs` to `new_fs` Hz."""
    return wave if fs == new_fs else soxr.resample(wave, fs, new_fs)


def resample_blocks(blocks: Iterable[Wave], fs: int, new_fs: int) -> Iterator[Wave]:
    """Resample a stream of blocks (T_block,) from `fs` to `new_fs` Hz."""
    if fs == new_fs:
        yield from blocks
        return
    if not 0 < fs <= _MAX_FS:
        raise InputError(f"the sampling rate must be between 1 and {_MAX_FS} Hz, got {fs}")
    stream = soxr.ResampleStream(fs, new_fs, 1)
    yield from map(stream.resample_chunk, blocks)
    yield stream.resample_chunk(np.zeros(0, np.float32), last=True)


def list_audio_files(path: Path) -> list[Path]:
    """Return `[path]`, or for a directory, the audio files at any depth in it."""
    if not path.is_dir():
        return [path]
    files = sorted(each for each in path.rglob("[!.]*") if each.suffix.lower() in _SUFFIXES)
    if not files:
        raise InputError(f"{path}: no {', '.join(_SUFFIXES)} file in this directory")
    return files


def read_audio(path: Path, fs: int, span: tuple[Seconds, Seconds] | None = None) -> Wave:
    """Read an audio file.

    Args:
        path: A file of any rate and channel count.
        fs: Sampling rate of the result in Hz.
        span: Start and end in seconds; None reads the whole file.

    Returns:
        Mono waveform (T_wav,).
    """
    with prefix_errors(path):
        if not path.is_file():
            raise InputError("no such audio file")
        return decode_audio(path, fs, span)


def load_audio(source: AudioSource, fs: int) -> tuple[Wave, int]:
    """Return a file or `(samples, rate)` as mono (T_wav,) at `fs` Hz, and its own rate."""
    if isinstance(source, str | Path):
        wave = read_audio(Path(source), fs)
        with open_audio(Path(source)) as file:
            return wave, file.samplerate
    if not (isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], Real)):
        raise InputError(
            f"audio must be a name, a path or (samples, rate), got {type(source).__name__}"
        )
    samples, rate = source
    wave = concatenate_blocks(resample_blocks([convert_to_mono(samples)], rate, fs))
    validate_wave(wave)
    return wave, rate


def decode_audio(
    source: Path | io.BytesIO, fs: int, span: tuple[Seconds, Seconds] | None = None
) -> Wave:
    """Decode a file or a buffer to a mono waveform (T_wav,), as `read_audio` does."""
    with open_audio(source) as file:
        start, stop = 0, file.frames
        if span:
            start, stop = (min(round(time * file.samplerate), stop) for time in span)
            file.seek(start)
        if (hours := (stop - start) / file.samplerate / 3600) > _MAX_HOURS:
            raise InputError(f"audio may last {_MAX_HOURS} hours at most, got {hours:.2f}")
        blocks = (
            convert_to_mono(file.read(min(BLOCK_SIZE, stop - index), "float32"))
            for index in range(start, stop, BLOCK_SIZE)
        )
        wave = concatenate_blocks(resample_blocks(blocks, file.samplerate, fs))
    validate_wave(wave)
    return wave


@contextmanager
def open_audio(
    source: Path | IO[bytes] | int, **raw_format: object
) -> Iterator[soundfile.SoundFile]:
    """Open a path, a file or a descriptor. `raw_format` describes headerless samples."""
    try:
        with ExitStack() as stack:
            if isinstance(source, Path) and source.suffix.lower() in MP4_SUFFIXES:
                source = stack.enter_context(transcode_mp4(source))
            file = stack.enter_context(soundfile.SoundFile(source, **raw_format))
            if file.seekable() and _probe_truncation(file):
                raise InputError("the audio is truncated")
            yield file
    except soundfile.LibsndfileError as error:
        raise InputError(f"cannot be read as audio: {error.error_string}") from error


def _probe_truncation(file: soundfile.SoundFile) -> bool:
    """libsndfile reads a truncated file without an error, and at most logs the fact."""
    if file.format in ("FLAC", "MP3"):
        try:
            # The probe stays clear of the end, since an MP3's length may be an estimate.
            file.seek(int(0.95 * file.frames))
        except soundfile.LibsndfileError:
            return True
        sample_count = len(file.read(1))
        file.seek(0)
        return not sample_count
    if declared_size := re.search(r"data : (\d+) \(should be", file.extra_info):
        return int(declared_size[1]) < _STREAMED_WAV_SIZE
    return (
        "Junk after the last page" in file.extra_info and "lacks an end" in file.extra_info
    )


def convert_to_mono(samples: ArrayLike) -> Wave:
    """Average the channels.

    Args:
        samples: Floats, or signed integers at their full scale, (T_wav,) or (T_wav, C).

    Returns:
        Waveform (T_wav,).
    """
    array = np.asarray(samples)
    channel_count = array.shape[1] if array.ndim == 2 else 1
    is_valid = array.ndim in (1, 2) and array.dtype.kind in "fi"
    if not is_valid or channel_count > _MAX_CHANNELS:
        raise InputError(
            "audio must be floats or signed integers of shape (samples,) or "
            f"(samples, channels), got {array.dtype} {array.shape}"
        )
    scale = np.iinfo(array.dtype).max if array.dtype.kind == "i" else 1
    wave = array.astype(np.float32) / np.float32(scale)
    # A matrix product is many times faster than a mean over a short axis.
    return wave @ np.full(channel_count, 1 / channel_count, "f") if wave.ndim == 2 else wave


def validate_wave(wave: Wave) -> None:
    """Raise an InputError if a waveform (T_wav,) is empty or not finite."""
    if len(wave) == 0:
        raise InputError("the audio is empty")
    if not all(np.isfinite(block).all() for block in iterate_blocks(wave)):
        raise InputError("the audio holds NaN or infinite samples")


def encode_flac(wave: Wave, fs: int) -> bytes:
    """Encode a waveform (T_wav,) at `fs` Hz as 16-bit FLAC."""
    buffer = io.BytesIO()
    soundfile.write(buffer, wave, fs, "PCM_16", format="FLAC")
    return buffer.getvalue()


def write_audio(path: Path, wave: Wave, fs: int, subtype: str = "PCM_16") -> None:
    """Atomically write a waveform (T_wav,) at `fs` Hz, unscaled, as `.wav` or `.flac`."""
    with write_atomically(path) as temporary_path:
        stream_audio(temporary_path, wave, fs, subtype)


def stream_audio(path: Path, wave: Wave, fs: int, subtype: str = "PCM_16") -> None:
    """Encode a waveform (T_wav,) at `fs` Hz block by block. The write is not atomic."""
    with (
        _ErrorDeferringFile(path, "w") as file,
        soundfile.SoundFile(file, "w", fs, 1, subtype, format=path.suffix[1:]) as encoder,
    ):
        for block in iterate_blocks(wave):
            encoder.write(block)
    if file.error:
        raise file.error


class _ErrorDeferringFile(io.FileIO):
    """Records a failed write, since libsndfile's callbacks discard exceptions."""

    error: OSError | None = None

    def write(self, data: bytes) -> int:  # type: ignore[override]
        try:
            if super().write(data) < len(data):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            self.error = error
        return len(data)
