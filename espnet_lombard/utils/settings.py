"""Immutable, validated settings, and YAML input."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

import pydantic
import yaml

from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import read_text


class Settings(pydantic.BaseModel):
    """The base of all configurations. A field's alias, if it has one, is its YAML key.

    Attributes:
        STORED_NAME: The class's name in fingerprints. It and the order of the fields are
            stored format: changing either invalidates existing `dump/` and `exp/`.
        ADDED_FIELDS: Fields that format version 1 did not have. Fingerprints omit them
            while they have their defaults, so that existing results stay up to date.
    """

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True
    )
    STORED_NAME: ClassVar[str]
    ADDED_FIELDS: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def parse(cls, values: object) -> Self:
        """Validate a mapping. An unknown key or an invalid value is an InputError."""
        try:
            return cls.model_validate(values)
        except pydantic.ValidationError as error:
            raise InputError(format_validation_errors(error.errors())) from error

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read and validate a YAML file."""
        values = read_yaml(path)
        with prefix_errors(path):
            return cls.parse(values)

    def replace_values(self, **changes: object) -> Self:
        """Return a validated copy in which the keys of `changes` have new values."""
        return self.parse(self.model_dump() | changes)

    def list_omitted_fields(self) -> set[str]:
        """Return the ADDED_FIELDS that have their defaults."""
        fields = type(self).model_fields
        return {n for n in self.ADDED_FIELDS if getattr(self, n) == fields[n].default}

    def get_fingerprint_record(self) -> tuple[str, dict[str, object]]:
        """Return the class's own `STORED_NAME`, and the values by YAML key."""
        values = {
            field.alias or name: getattr(self, name)
            for name, field in type(self).model_fields.items()
            if name not in self.list_omitted_fields()
        }
        return vars(type(self))["STORED_NAME"], values


class _StrictLoader(yaml.SafeLoader):
    """PyYAML's loader keeps the last of two equal keys, and reads 1e-3 as a string."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        keys = Counter(key.value for key, _ in node.value if isinstance(key.value, str))
        if duplicates := [key for key, count in keys.items() if count > 1]:
            raise yaml.YAMLError(f"duplicate key `{duplicates[0]}`")
        return super().construct_mapping(node, deep)


_StrictLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), "-+0123456789"
)


def parse_yaml(text: str) -> Any:
    """Parse a YAML document, and reject duplicate keys."""
    try:
        return yaml.load(text, _StrictLoader)
    except yaml.YAMLError as error:
        raise InputError(f"not valid YAML: {error}") from error


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML file whose top level is a mapping."""
    text = read_text(path)
    with prefix_errors(path):
        values = parse_yaml(text) or {}
    if not isinstance(values, dict):
        raise InputError(
            f"{path}: expected `key: value` lines, got {type(values).__name__}"
        )
    return values


def format_validation_errors(errors: Iterable[Any]) -> str:
    """Join pydantic's errors into one line that names each key and its value."""
    return "; ".join(map(_format_error, errors))


def _format_error(error: Any) -> str:
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        cause = "unknown option"
    elif not isinstance(error["input"], dict):
        cause += f", got {error['input']!r}"
    key = ".".join(map(str, error["loc"]))
    return f"{key}: {cause}" if key else cause
