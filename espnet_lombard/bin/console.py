"""Error reporting, logging and library set-up for a command's own process."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from unittest.mock import patch

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.process import import_espnet_quietly

# An invalid input exits with 1, and an invalid command line with 2.
NOT_UNDERSTOOD_STATUS = 3
_PRIMITIVE_CACHE_SIZE = "64"


@contextmanager
def report_errors(program: str) -> Iterator[None]:
    """Exit with a one-line message, and no traceback, on an error that the user can fix."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"{program}: error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def exit_unless_understood(doubtful: Sequence[str]) -> None:
    """Exit with NOT_UNDERSTOOD_STATUS if there are `doubtful` outputs, and name them."""
    if doubtful:
        print(f"not understood: {', '.join(doubtful)}", file=sys.stderr)
        sys.exit(NOT_UNDERSTOOD_STATUS)


@contextmanager
def log_to_stderr(log_format: str) -> Iterator[None]:
    """Write this package's log records, from INFO up, to standard error."""
    logger, handler = logging.getLogger("espnet_lombard"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter(log_format))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True


def configure_libraries() -> None:
    """Silence the libraries, except download bars on a terminal, and bound their caches."""
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    # oneDNN caches a convolution for each input length, up to 500 MB over a long text.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, _PRIMITIVE_CACHE_SIZE)
    import_espnet_quietly()
    # ESPnet marks some functions for the compiler, which no command runs. Importing the
    # compiler for those marks would be a quarter of a short command's time.
    with patch("torch.compiler.disable", lambda function: function):
        import espnet2.tts.fastspeech2  # noqa: F401
