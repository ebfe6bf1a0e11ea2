"""Audio in an MP4 container, as phones record it. libsndfile cannot read it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import soundfile

from espnet_lombard.utils.errors import InputError

MP4_SUFFIXES = (".m4a", ".mp4", ".mov", ".3gp")


@contextmanager
def transcode_mp4(path: Path) -> Iterator[IO[bytes]]:
    """Decode the first audio stream of `path`, and yield it as a temporary RF64 file."""
    import av

    with tempfile.TemporaryFile() as output:
        try:
            # A fixed format and a file object keep FFmpeg from following URLs.
            with path.open("rb") as file, av.open(file, "r", "mp4") as container:
                if not container.streams.audio:
                    raise InputError("the file has no audio stream")
                stream = container.streams.audio[0]
                to_planar = av.AudioResampler("fltp", rate=stream.codec_context.sample_rate)
                with soundfile.SoundFile(
                    output, "w", stream.codec_context.sample_rate, 1, "FLOAT", format="RF64"
                ) as encoder:
                    for frame in container.decode(stream):
                        for planar in to_planar.resample(frame):
                            encoder.write(planar.to_ndarray().mean(axis=0))
        except av.FFmpegError as error:
            raise InputError(f"cannot be read as MP4 audio: {error.strerror}") from error
        output.seek(0)
        yield output
