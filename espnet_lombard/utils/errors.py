"""Errors that the user can correct. Command lines print them without a traceback."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager


class InputError(ValueError):
    """Invalid input. The message names the file, utterance or parameter, and the cause."""


class DownloadError(InputError):
    """A file is neither in the cache nor available from the hub."""


@contextmanager
def prefix_errors(name: object) -> Iterator[None]:
    """Prefix the message of any InputError raised in the block with `name`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {_strip_prefix(error, name)}") from error


@contextmanager
def collect_errors(failures: dict[str, str], name: object) -> Iterator[None]:
    """Store an InputError of the block in `failures[name]`, so that a batch continues."""
    try:
        yield
    except InputError as error:
        failures[str(name)] = _strip_prefix(error, name)


def _strip_prefix(error: InputError, name: object) -> str:
    return str(error).removeprefix(f"{name}: ")


def raise_for_failures(failures: Mapping[str, str]) -> None:
    """Raise one InputError that lists each failed item and its cause, if there are any."""
    if failures:
        lines = "".join(f"\n  {name}: {cause}" for name, cause in failures.items())
        raise InputError(f"{len(failures)} item(s) failed:{lines}")
