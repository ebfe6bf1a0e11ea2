"""The time of each stage of run.sh on a small corpus, and on one ten times as large."""

import os
import re
import shutil
import subprocess
from datetime import datetime
from itertools import cycle, islice, pairwise
from pathlib import Path

from benchmarks.common import BenchmarkConfig
from espnet_lombard import LombardText2Speech
from espnet_lombard.audio.io import write_audio
from espnet_lombard.data.kaldi import write_table, write_tables
from espnet_lombard.evaluation.tables import Table
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE

_REPOSITORY_ROOT = Path(__file__).parent.parent
_CORPUS_SIZES = (20, 200)
_RECIPE_OPTIONS = (
    "--config tiny/tiny.conf --voice_config conf/voice.yaml --corpus_dir corpus --nj 2 "
    "--inference_nj 2 --listened_utts 0 --inference_config trials.yaml --test_text test "
    "--text_format ids"
)


def run_benchmark(config: BenchmarkConfig) -> Table:
    """Run the recipe with the tests' tiny models, so that corpus size dominates."""
    text2speech = LombardText2Speech.from_pretrained()
    small, large = (
        _time_stages(_prepare_recipe(text2speech, config, size)) for size in _CORPUS_SIZES
    )
    return [["stage", *(f"{size} recordings, s" for size in _CORPUS_SIZES), "ratio"]] + [
        [
            stage,
            f"{small[stage]:.0f}",
            f"{large[stage]:.0f}",
            f"{large[stage] / max(small[stage], 1):.1f}",
        ]
        for stage in small
    ]


def _prepare_recipe(
    text2speech: LombardText2Speech, config: BenchmarkConfig, corpus_size: int
) -> Path:
    """Return a new copy of the recipe, with `corpus_size` synthesized utterances."""
    recipe_dir, rows = config.temp_dir / str(corpus_size), {}
    ignore = shutil.ignore_patterns("data", "dump", "exp")
    shutil.copytree(_REPOSITORY_ROOT / "egs2/lombard/tts1", recipe_dir, ignore=ignore)
    shutil.copytree(_REPOSITORY_ROOT / "test/conf", recipe_dir / "tiny")
    for index, text in enumerate(islice(cycle(config.texts), corpus_size)):
        path = recipe_dir / "corpus" / f"{index}.wav"
        write_audio(path, text2speech(text).wav, text2speech.fs)
        rows[str(index)] = {"wav.scp": str(path), "text": text}
    write_tables(recipe_dir / "corpus", rows)
    test_texts = enumerate(config.texts[: corpus_size // 10])
    write_table(recipe_dir / "test", {str(index): text for index, text in test_texts})
    (recipe_dir / "trials.yaml").write_text("trials: {loud: {snr: 0}}")
    asr_config = recipe_dir / "tiny/small_listener.yaml"
    asr_config.write_text(
        re.sub(r"utterances: \d+", f"utterances: {corpus_size}", asr_config.read_text())
    )
    return recipe_dir


def _time_stages(recipe_dir: Path) -> dict[str, float]:
    """Run the recipe, and return each stage's seconds from the timestamps of its log."""
    log = subprocess.run(
        ["./run.sh", *_RECIPE_OPTIONS.split(), "--listener", BUNDLED_VOICE],
        cwd=recipe_dir,
        env=os.environ | {"LOMBARD_ROOT": str(_REPOSITORY_ROOT)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    events = re.findall(r"^(\S+) (?:Stage (.*)|Finished)", log, re.MULTILINE)
    return {
        stage: (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
        for (start, stage), (end, _) in pairwise(events)
    }
