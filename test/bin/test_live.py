import io
import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import av
import numpy as np
import pytest
import soundfile
from helpers.cli import capture_error
from helpers.signals import FAINT_NOISE, VOICE_FS

from espnet_lombard import InputError
from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.audio.streams import write_output_stream
from espnet_lombard.bin.cli import main


@pytest.mark.parametrize("raw", [True, False])
def test_live_streams_from_pipe_to_pipe(raw):
    stream, noise = io.BytesIO(), np.random.default_rng(0).normal(0, 0.06, 3 * 16000)
    soundfile.write(stream, noise, 16000, "PCM_16", format="RAW" if raw else "WAV")
    result = subprocess.run(
        [Path(sys.executable).with_name("espnet-lombard"), "live", "Mind the gap."]
        + ("--noise - -o - --sample-rate 8000" + raw * " --raw-rate 16000").split(),
        input=stream.getvalue(),
        capture_output=True,
    )
    assert (result.returncode, result.stderr) == (0, b"")
    wave = np.frombuffer(result.stdout, "<i2") / 32768
    assert 0.8 < len(wave) / 8000 < 2 and -28 < compute_rms_db(wave) < -20


def test_live_plays_stdin_lines_and_lists_invalid_ones(monkeypatch):
    sounddevice = MagicMock()
    sounddevice.InputStream().__enter__().samplerate = 48000.0
    sounddevice.InputStream().__enter__().read.return_value = np.zeros((256, 1), "f"), False
    monkeypatch.setitem(sys.modules, "sounddevice", sounddevice)
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Go.\r\n\xff\n\nStop!\n"))
    )
    with pytest.raises(SystemExit, match="line 2: the voice cannot say"):
        main("live --noise soundcard -o soundcard".split())
    written = sounddevice.OutputStream().__enter__().write.call_args_list
    is_speech = np.array([call.args[0].any() for call in written], int)
    assert (np.diff(is_speech) == 1).sum() == 2


@pytest.mark.usefixtures("temporary_cwd")
@pytest.mark.parametrize(
    "noise, cause", [("babble", "a named noise"), ("hall.wav", "no such audio file")]
)
def test_live_names_unusable_noise(noise, cause):
    assert f"{noise}: {cause}" in capture_error(f"live Go. -o out.wav --noise {noise}")


@pytest.mark.usefixtures("temporary_cwd")
def test_live_keeps_speech_after_interrupt():
    def generate_chunks():
        yield FAINT_NOISE
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_output_stream(generate_chunks(), "out.wav", VOICE_FS)
    assert np.allclose(soundfile.read("out.wav")[0], FAINT_NOISE, atol=1e-4)


@pytest.mark.usefixtures("temporary_cwd")
def test_live_reads_m4a_noise():
    tone = 0.1 * np.sin(2 * np.pi * 440 * np.arange(48000) / 48000, dtype=np.float32)
    with av.open("phone.m4a", "w") as container:
        stream = container.add_stream("aac", 48000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.stack([tone, tone]), "fltp", "stereo")
        frame.sample_rate = 48000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    wave = read_audio(Path("phone.m4a"), VOICE_FS)
    assert len(wave) == pytest.approx(VOICE_FS, rel=0.05)
    assert compute_rms_db(wave) == pytest.approx(compute_rms_db(tone), abs=0.5)
    main("live Go. -o out.wav --noise phone.m4a".split())
    assert compute_rms_db(soundfile.read("out.wav")[0]) > -30
    Path("phone.m4a").write_bytes(Path("phone.m4a").read_bytes()[:3000])
    with pytest.raises(InputError, match="phone.m4a: cannot be read"):
        read_audio(Path("phone.m4a"), VOICE_FS)


@pytest.mark.usefixtures("input_files")
def test_live_writes_trace_and_requires_understood():
    command = "live Go. -o out.wav --noise hiss.wav --trace t.jsonl --require-understood"
    assert capture_error(f"{command} --speech-level -90") == 3
    main(f"{command} --speech-level 0 --min-confidence 0.1".split())
    lines = map(json.loads, Path("t.jsonl").read_text().splitlines())
    assert [(each["spoken"], each["understood"]) for each in lines] == [
        ("go.", False),
        ("go.", True),
    ]


def test_write_output_stream_prebuffers_and_reports_underruns(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "sounddevice", sounddevice := MagicMock())
    write = sounddevice.OutputStream().__enter__().write
    write.side_effect = [False, False, True]
    write_output_stream([FAINT_NOISE] * 2, "soundcard", VOICE_FS)
    silence = write.call_args_list[0].args[0]
    assert len(silence) > VOICE_FS / 10 and not silence.any()
    assert caplog.text.count("underrun") == 1
    sounddevice.OutputStream.side_effect = Exception("Invalid sample rate")
    with pytest.raises(InputError, match="no sound card for output.*Invalid sample rate"):
        write_output_stream([], "soundcard", VOICE_FS)
