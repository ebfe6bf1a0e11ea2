from pathlib import Path

import pytest

from espnet_lombard.bin.cli import main

pytestmark = pytest.mark.usefixtures("temporary_cwd")


def test_preview_prints_spoken_form(capsys):
    main(["preview", "Platform 9A. Go!"])
    assert capsys.readouterr().out == "platform nine A.\ngo!\n"


def test_preview_marks_end_of_id(capsys):
    Path("text").write_text("n1,Never cross.")
    main("preview --text-file text".split())
    assert capsys.readouterr().out == "n1: never cross.\n"
