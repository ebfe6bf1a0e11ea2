"""Process-wide state: the model lock, library output, BLAS threads and the collector."""

import gc
import io
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from functools import cache, wraps

from threadpoolctl import ThreadpoolController

_LOCK = threading.RLock()
_get_thread_controller = cache(ThreadpoolController)


def synchronize_calls[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Serialize calls of `function` with those of every other decorated function.

    espeak-ng, PyTorch's random generator and the BLAS thread limit are global state, and
    ESPnet's attention layers store intermediate results in the module.
    """

    @wraps(function)
    def call_with_lock(*args: P.args, **kwargs: P.kwargs) -> R:
        with _LOCK:
            return function(*args, **kwargs)

    return call_with_lock


@synchronize_calls
def import_espnet_quietly() -> None:
    """Import the ESPnet module that prints a flash_attn notice, and discard the notice."""
    with redirect_stderr(io.StringIO()):
        import espnet2.legacy.nets.pytorch_backend.transformer.attention  # noqa: F401


@contextmanager
def preserve_root_logger() -> Iterator[None]:
    """Keep ESPnet's `logging.info` calls from installing a handler on the root logger.

    With such a handler, the caller's own `logging.basicConfig` would have no effect.
    """
    logging.root.addHandler(handler := logging.NullHandler())
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Run OpenBLAS on one thread: its idle threads spin on cores that PyTorch needs."""
    with _get_thread_controller().select(internal_api="openblas").limit(limits=1):
        yield


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Speed up large imports, and exempt their objects from later collections."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
