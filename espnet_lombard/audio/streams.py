"""Block-wise audio input and output: files, pipes and the sound card."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from espnet_lombard.audio.buffer import WaveBuffer, iterate_blocks
from espnet_lombard.audio.io import convert_to_mono, open_audio, validate_wave, write_audio
from espnet_lombard.audio.levels import Seconds, Wave
from espnet_lombard.audio.noise import NAMED_NOISES
from espnet_lombard.utils.errors import InputError, prefix_errors

PIPE, SOUND_CARD = "-", "soundcard"
_READ_SIZE = 256
# The silence that is queued before the first chunk, so that a late one causes no gap.
_PREBUFFER: Seconds = 0.12

logger = logging.getLogger(__name__)


def rechunk_blocks(blocks: Iterable[Wave], chunk_size: int) -> Iterator[Wave]:
    """Regroup blocks (T_block,) into chunks (chunk_size,), without reading ahead.

    A final partial chunk is dropped.
    """
    pending, is_empty = np.zeros(0, np.float32), True
    for block in blocks:
        is_empty &= len(block) == 0
        pending = np.concatenate([pending, block]) if len(pending) else block
        while len(pending) >= chunk_size:
            chunk, pending = pending[:chunk_size], pending[chunk_size:]
            validate_wave(chunk)
            yield chunk
    if is_empty:
        raise InputError("the noise is empty")


def validate_noise_source(name: str) -> None:
    """Raise an InputError unless `name` is a file, a named pipe, `-` or `soundcard`."""
    if name in (PIPE, SOUND_CARD) or (Path(name).exists() and not Path(name).is_dir()):
        return
    cause = "no such audio file"
    if name in NAMED_NOISES:
        cause = "a named noise has no absolute level; use `speak`, or give a recording"
    raise InputError(f"{name}: {cause}")


@contextmanager
def open_input_stream(
    name: str, raw_fs: int | None
) -> Iterator[tuple[Iterator[Wave], int]]:
    """Open an audio source.

    Args:
        name: A path, PIPE or SOUND_CARD.
        raw_fs: If given, the source is headerless 16-bit mono at this rate in Hz.

    Yields:
        An iterator of mono blocks (T_block,), and their sampling rate in Hz.
    """
    if name == SOUND_CARD:
        with _open_sound_card("input") as stream:
            blocks = (convert_to_mono(stream.read(_READ_SIZE)[0]) for _ in count())
            yield blocks, int(stream.samplerate)
        return
    raw_format = {"samplerate": raw_fs, "channels": 1, "subtype": "PCM_16", "format": "RAW"}
    source = sys.stdin.fileno() if name == PIPE else Path(name)
    with prefix_errors(name), open_audio(source, **(raw_format if raw_fs else {})) as file:
        blocks = (convert_to_mono(file.read(_READ_SIZE, "float32")) for _ in count())
        yield takewhile(len, blocks), file.samplerate


def write_output_stream(chunks: Iterable[Wave], name: str, fs: int) -> None:
    """Write chunks (T_chunk,) at `fs` Hz to a path, PIPE or SOUND_CARD.

    A pipe gets headerless 16-bit samples immediately. A file is written atomically at the
    end, unless it would be silent.
    """
    if name == SOUND_CARD:
        _play_chunks(chunks, fs)
    elif name == PIPE:
        for chunk in chunks:
            sys.stdout.buffer.write(np.rint(chunk * 32767).astype("<i2").tobytes())
            sys.stdout.buffer.flush()
    else:
        _record_chunks(chunks, Path(name), fs)


def _record_chunks(chunks: Iterable[Wave], path: Path, fs: int) -> None:
    """Write the chunks to `path`. After Ctrl-C, write those that were produced."""
    buffer, interrupt = WaveBuffer(), None
    try:
        for chunk in chunks:
            buffer.append(chunk)
    except KeyboardInterrupt as error:
        interrupt = error
    wave = buffer.finalize()
    if any(block.any() for block in iterate_blocks(wave)):
        write_audio(path, wave, fs)
    if interrupt:
        raise interrupt


def _play_chunks(chunks: Iterable[Wave], fs: int) -> None:
    with _open_sound_card("output", samplerate=fs, latency=2 * _PREBUFFER) as stream:
        for index, chunk in enumerate(chunks):
            if index == 0:
                stream.write(np.zeros(round(_PREBUFFER * fs), np.float32))
            if stream.write(chunk):
                logger.error("sound card: underrun before chunk %d, heard as a gap", index)


@contextmanager
def _open_sound_card(direction: str, **options: float) -> Iterator[Any]:
    with ExitStack() as stack:
        try:
            import sounddevice

            kind = (
                sounddevice.InputStream
                if direction == "input"
                else sounddevice.OutputStream
            )
            stream = stack.enter_context(kind(channels=1, **options))
        except Exception as error:  # PortAudioError derives directly from Exception.
            raise InputError(
                f"no sound card for {direction}, which needs sounddevice and PortAudio: "
                f"{error}"
            ) from error
        yield stream
