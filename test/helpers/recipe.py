"""Running the recipe, and single steps of it, in tests."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass

import soundfile

from espnet_lombard.bin import stage
from helpers.paths import ROOT


def run_step(name, **options):
    words = [name]
    for option, value in options.items():
        words += [f"--{option}", *map(str, value if isinstance(value, list) else [value])]
    stage.main(words)


def run_sharded_step(name, **options):
    run_step(name, **options, job="1/1")
    run_step(name, **options)


@dataclass
class Recipe:
    directory: os.PathLike
    options: list
    backend: str = "local"

    @classmethod
    def copy(cls, parent, options):
        outputs = shutil.ignore_patterns("data", "dump", "exp")
        shutil.copytree(ROOT / "egs2/lombard/tts1", parent / "tts1", ignore=outputs)
        shutil.copytree(ROOT / "test/conf", parent / "tts1/tiny")
        # A scheduler hands its jobs no variable but PATH.
        paths = parent / "tts1/path.sh"
        paths.write_text(f"LOMBARD_ROOT={ROOT}\n{paths.read_text()}")
        return cls(parent / "tts1", options)

    def set_backend(self, backend):
        script, self.backend = self.directory / "cmd.sh", backend
        script.write_text(script.read_text().replace("backend=local", f"backend={backend}"))

    def start(self, *options):
        command = ["./run.sh", *map(str, [*self.options, *options])]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command,
            cwd=self.directory,
            stdout=pipe,
            stderr=pipe,
            text=True,
            process_group=0,
        )

    def run(self, *options):
        with self.start(*options) as run:
            stdout, stderr = run.communicate()
        return subprocess.CompletedProcess(run.args, run.returncode, stdout, stderr)

    def run_checked(self, *options):
        result = self.run(*options)
        assert result.returncode == 0, result.stdout + result.stderr

    def hash_dump(self):
        """A hash of each file in `dump`, but for the records of how it was made."""
        return {
            str(path.relative_to(self.directory)): hashlib.sha256(
                # A float WAV's header holds the time.
                soundfile.read(path)[0] if path.suffix == ".wav" else path.read_bytes()
            ).hexdigest()
            for path in (self.directory / "dump").rglob("*")
            if path.is_file() and path.name != "stamp" and "journals" not in path.parts
        }
