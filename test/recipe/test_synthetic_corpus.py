import numpy as np

from espnet_lombard.data.kaldi import read_table
from espnet_lombard.data.recordings import read_recordings
from espnet_lombard.data.shards import Job
from espnet_lombard.recipe.synthetic_corpus import fetch_piper, synthesize_corpus


def test_synthesize_corpus_writes_corpus_and_babble(tmp_path):
    config, voices = tmp_path / "piper.yaml", tmp_path / "voices"
    config.write_text(
        "{announcements: 1, word_salads: 1, babble_sentences: 2, "
        "babble_voices: [en_US-ljspeech-medium]}"
    )
    fetch_piper(config, voices)
    for job in (Job(1, 1), None):
        synthesize_corpus(config, voices, tmp_path, job=job)
    recordings = read_recordings(tmp_path / "corpus").values()
    assert len(recordings) == len(read_recordings(tmp_path / "babble")) == 2
    latent_paths = read_table(tmp_path / "corpus/latent.scp").values()
    for recording, path in zip(recordings, latent_paths, strict=True):
        assert np.load(path).shape == (len(recording.read_wave(22050)) / 256, 192)
    assert all(len(r.read_wave(16000)) > 400 * len(r.text) for r in recordings)
