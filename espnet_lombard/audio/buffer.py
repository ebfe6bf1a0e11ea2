"""Waveforms of any length in bounded memory."""

import mmap
import tempfile
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

BLOCK_SIZE = 1 << 20
_MAX_MEMORY_BYTES = 32 << 20


class _SharedMapping(mmap.mmap):
    """A `WaveBuffer`'s mapping. It is shared, so releasing its pages loses no data."""


class WaveBuffer:
    """An append-only waveform that moves to a temporary file when it exceeds 32 MiB."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_MAX_MEMORY_BYTES)

    def append(self, block: NDArray[np.float32]) -> None:
        """Append samples (T_block,)."""
        self._file.write(block.astype(np.float32, copy=False).tobytes())

    def finalize(self) -> NDArray[np.float32]:
        """Close the buffer.

        Returns:
            Writable waveform (T_wav,), memory-mapped if it is in the temporary file.
        """
        with self._file as file:
            if file.tell() > _MAX_MEMORY_BYTES:
                file.flush()
                return np.frombuffer(_SharedMapping(file.fileno(), 0), np.float32)
            file.seek(0)
            return np.frombuffer(bytearray(file.read()), np.float32)


def concatenate_blocks(blocks: Iterable[NDArray[np.float32]]) -> NDArray[np.float32]:
    """Concatenate blocks (T_block,) through a `WaveBuffer` into a waveform (T_wav,)."""
    buffer = WaveBuffer()
    for block in blocks:
        buffer.append(block)
    return buffer.finalize()


def iterate_blocks(
    wave: NDArray[np.float32], block_size: int = BLOCK_SIZE
) -> Iterator[NDArray[np.float32]]:
    """Yield consecutive views of a waveform (T_wav,), of up to `block_size` samples.

    The pages of a `WaveBuffer`'s file leave resident memory after each block.
    """
    owner: object = wave
    while isinstance(owner, np.ndarray):
        owner = owner.base
    mapping = getattr(owner, "obj", None)
    for start in range(0, len(wave), block_size):
        yield wave[start : start + block_size]
        if isinstance(mapping, _SharedMapping):
            mapping.madvise(mmap.MADV_DONTNEED)
