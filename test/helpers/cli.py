"""Running commands, and reading their outputs."""

import json
import sys
import time
from pathlib import Path

import pytest

from espnet_lombard.bin.cli import main

PROGRAM = Path(sys.executable).with_name("espnet-lombard")


def list_outputs():
    return [path for path in Path().rglob("*out*") if path.is_file()] + [
        *Path().glob("out/*")
    ]


def read_trace(name):
    return json.loads(Path(name).read_text("utf-8"))


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def capture_error(*arguments):
    """Run a command that must fail, and return its message. One string is split."""
    with pytest.raises(SystemExit) as caught:
        main(arguments[0].split() if len(arguments) == 1 else arguments)
    return caught.value.code
