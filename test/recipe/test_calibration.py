import json
import shutil

import numpy as np
import pytest
from helpers.recipe import run_sharded_step, run_step

from espnet_lombard import InputError
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.data.kaldi import read_table, write_table
from espnet_lombard.data.noise_bank import import_noises
from espnet_lombard.evaluation.whisper import download_whisper
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE
from espnet_lombard.recipe.calibration import fit_calibration
from espnet_lombard.utils.completion import mark_complete


def write_examples(directory, labels_of):
    rng, examples = np.random.default_rng(0), {}
    for index in range(3000):
        features = [1, *rng.normal(size=4)]
        labels = [labels_of(features, rng)]
        example = {"word_features": [features], "sentence_features": [features[:4]]}
        example |= {"word_labels": labels, "sentence_labels": labels}
        examples[str(index)] = json.dumps(example)
    write_table(directory / "examples", examples)
    mark_complete(directory, "labels")


def test_calibrate_asr_recovers_weights_and_stores_them_once(tmp_path):
    write_examples(tmp_path, lambda x, rng: bool(rng.logistic() < 1 - 2 * x[1]))
    voice = shutil.copytree(BUNDLED_VOICE, tmp_path / "voice")
    times = []
    for _ in range(2):
        run_step("calibrate_asr", label_dir=tmp_path, model_dir=voice)
        times.append((voice / "asr_config.yaml").stat().st_mtime_ns)
    weights = ASRScorer.load(voice).calibration.sentence_weights
    assert weights == pytest.approx((1, -2, 0, 0), abs=0.2) and times[0] == times[1]


def test_fit_calibration_rejects_labels_of_one_class(tmp_path):
    write_examples(tmp_path, lambda x, rng: False)
    with pytest.raises(InputError, match="cannot be calibrated"):
        fit_calibration(tmp_path)


@pytest.mark.usefixtures("temporary_cwd")
def test_label_speech_labels_each_word_and_sentence(tmp_path):
    voice, babble = shutil.copytree(BUNDLED_VOICE, "voice"), BUNDLED_VOICE / "babble.flac"
    mark_complete(tmp_path / voice, "voice")
    import_noises({"pink": "pink"}, babble, 22050, tmp_path / "noise")
    write_table(tmp_path / "noise/rooms.scp", {})
    write_table(tmp_path / "wav.scp", {"talker": babble})
    write_table(tmp_path / "text", {"a1": "Go.", "a2": "Please mind the gap."})
    (tmp_path / "asr.yaml").write_text("{calibration_mixtures: 3, trainer: {}}")
    run_step("prepare_decoding", text="text", decode_dir="labels")
    run_sharded_step(
        "label_speech",
        config="asr.yaml",
        model_dir=voice,
        data_dir=".",
        noise_dir="noise",
        whisper_dir=download_whisper("openai/whisper-tiny"),
        output_dir="labels",
    )
    examples = list(map(json.loads, read_table(tmp_path / "labels/examples").values()))
    assert [np.shape(each["word_features"]) for each in examples] == [(4, 5)] * 3
    assert any(any(each["word_labels"]) for each in examples)
