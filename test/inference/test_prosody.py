import numpy as np
import pytest

from espnet_lombard.audio.levels import compute_rms_db


def test_breaks_insert_their_silence_offline_and_live(text2speech):
    text = '<break time="1s"/>Go.<break time="{}"/>Stop.<break time="500ms"/>'
    short, long = (text2speech(text.format(time), "pink", 0) for time in ("100ms", "2.1s"))
    fs = short.fs
    assert len(long.wav) - len(short.wav) == 2 * fs
    assert not short.wav[:fs].any() and not short.wav[-fs // 2 :].any()
    live = np.concatenate(list(text2speech.live(text.format("2.1s"), np.zeros(fs, "f"))))
    assert len(live) == pytest.approx(len(long.wav), abs=0.2 * fs)


def test_rate_and_emphasis_change_only_their_word(text2speech):
    def measure_last_word(markup):
        (sentence,) = text2speech.frontend(text := f"The train is {markup}.")
        result = text2speech(text).sentences[0].chosen
        is_last = np.equal(sentence.word_indices_with_eos, 3)
        split = 256 * result.durations[~is_last].sum()
        tilt_db = compute_rms_db(result.wav[split:]) - compute_rms_db(result.wav[:split])
        return split, result.durations[is_last].sum(), tilt_db

    plain = measure_last_word("late")
    slow = measure_last_word('<prosody rate="50%">late</prosody>')
    stressed = measure_last_word('<emphasis level="strong">late</emphasis>')
    assert plain[0] == slow[0] == stressed[0] and slow[1] == 2 * plain[1]
    assert stressed[1] > 1.2 * plain[1] and stressed[2] > plain[2] + 2.5
