"""Stable hashes of values, and random generators that are seeded by them.

Fingerprints are stored in `dump/` and `exp/`, and they determine the corpus split and all
noise offsets. The serialization is therefore part of format version 1 and must not change.
It has the syntax of `repr`, but contains no name of a Python class or attribute.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np


@runtime_checkable
class Fingerprintable(Protocol):
    """A record that declares how it is serialized."""

    def get_fingerprint_record(self) -> tuple[str, Mapping[str, object]]:
        """Return the record's stored name, and its values by stored key in stored order."""


def _serialize_value(value: object) -> str:
    match value:
        case np.generic():
            return repr(value.item())
        case None | str() | bytes() | int() | float():
            return repr(value)
        case Path():
            return f"PosixPath({value.as_posix()!r})"
        case list():
            return f"[{', '.join(map(_serialize_value, value))}]"
        case tuple():
            return f"({', '.join(map(_serialize_value, value))}{',' * (len(value) == 1)})"
        case dict():
            pairs = (": ".join(map(_serialize_value, item)) for item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case Fingerprintable():
            name, fields = value.get_fingerprint_record()
            pairs = (f"{key}={_serialize_value(item)}" for key, item in fields.items())
            return f"{name}({', '.join(pairs)})"
    raise TypeError(f"{type(value).__name__} has no stable serialization")


def compute_fingerprint(*values: object) -> str:
    """Return a hash of `values` in 16 hexadecimal digits, the same in every process."""
    return hashlib.sha256(_serialize_value(values).encode()).hexdigest()[:16]


def create_rng(*keys: object) -> np.random.Generator:
    """Return a generator that depends on `keys` alone, and so not on order or sharding."""
    return np.random.default_rng(int(compute_fingerprint(*keys), 16))
