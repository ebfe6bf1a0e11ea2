"""Writing test corpora."""

import soundfile

from helpers.signals import FS


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (directory / name).write_text(content, encoding="utf-8", newline="")
        else:
            soundfile.write(directory / name, content, FS)
