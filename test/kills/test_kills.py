"""run.sh is killed once in every stage. `make test-kills` runs this."""

import json
import os
import signal
import time

from helpers.recipe import Recipe

# What each stage has begun to write when it is killed.
FIRST_OUTPUTS = {
    1: "data/*",
    2: "dump/raw/*/audio/*",
    3: "dump/raw/*/tokens",
    4: "dump/aligned/*/journals/*/*",
    5: "dump/noise/*/*",
    6: "dump/lombard/*/audio/*",
    7: "dump/feats/*/*/*.npy",
    8: "exp/tts_train_base/checkpoint.pth",
    9: "exp/tts_train_style/*",
    10: "dump/feedback/*/heard/*",
    11: "exp/tts_train_lombard/checkpoint.pth",
    12: "exp/asr_train_small/checkpoint.pth",
    13: "exp/tts_train_lombard/decode/speech/*/*/*/wav/*",
    14: "exp/tts_train_lombard/decode/score_*/transcripts/*",
    15: "exp/tts_train_lombard/*.zip",
}


def test_recipe_output_is_unchanged_by_kill_in_each_stage(recipe, tmp_path):
    killed = Recipe.copy(tmp_path, recipe.options)
    for stage, pattern in FIRST_OUTPUTS.items():
        # Each run first resumes the stage in which the previous run was killed.
        with killed.start("--stage", max(stage - 1, 1), "--stop_stage", stage) as run:
            while not any(killed.directory.glob(pattern)):
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.002)
            os.killpg(run.pid, signal.SIGKILL)
        assert run.returncode == -signal.SIGKILL, f"stage {stage} ended before the kill"
    killed.run_checked()
    assert killed.hash_dump() == recipe.hash_dump()
    scores = "exp/tts_train_lombard/decode/score_whisper-tiny/results.json"
    assert len({(each.directory / scores).read_text() for each in (killed, recipe)}) == 1
    assert json.loads((killed.directory / scores).read_text())["trials"]
