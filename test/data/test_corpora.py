from helpers.files import write_files
from helpers.signals import FS, generate_vowel

from espnet_lombard.data.corpora import read_arctic, read_kaldi, read_ljspeech
from espnet_lombard.data.recordings import read_recordings


def test_read_arctic_parses_quoted_text(tmp_path):
    write_files(
        tmp_path,
        {"etc/txt.done.data": '( a1 "Say "no"." )\n', "wav/a1.wav": generate_vowel()},
    )
    assert read_arctic(tmp_path)["a1"].text == 'Say "no".'


def test_read_ljspeech_reads_every_row(tmp_path):
    rows = 'a|"Open quote\nb|In 1900|In nineteen hundred\nc|Two columns\n'
    write_files(
        tmp_path,
        {"metadata.csv": rows} | {f"wavs/{k}.wav": generate_vowel() for k in "abc"},
    )
    texts = [recording.text for recording in read_ljspeech(tmp_path).values()]
    assert texts == ['"Open quote', "In nineteen hundred", "Two columns"]


def test_read_recordings_handles_crlf_bom_segments_and_pipes(tmp_path):
    audio = tmp_path / "my audio.wav"
    files = {
        audio.name: generate_vowel(2),
        "wav.scp": f"piped cat '{audio}' |\r\nplain {audio}\r\n",
        "text": "\ufeffb\tSecond  one\r\n\r\na First\r\n",
        "segments": "b piped 0.5 -1\na plain 0 1\n",
        "utt2spk": "a 13\nb 1\n",
    }
    write_files(tmp_path, files)
    found = [
        (r.text, r.speaker, len(r.read_wave(FS)))
        for r in read_recordings(tmp_path).values()
    ]
    assert found == [("First", "13", FS), ("Second  one", "1", 1.5 * FS)]


def test_read_kaldi_resolves_relative_paths(tmp_path):
    files = {
        "downloads/a.wav": generate_vowel(),
        "data/train/wav.scp": "a ./downloads/a.wav\nb cat ./downloads/a.wav |\n",
        "data/train/text": "a One\nb Two\n",
    }
    write_files(tmp_path / "their recipe", files)
    recordings = read_kaldi(tmp_path / "their recipe/data/train").values()
    assert [len(recording.read_wave(FS)) for recording in recordings] == [FS, FS]


def test_read_ljspeech_skips_and_lists_spare_audio(tmp_path, caplog):
    rows = "a.wav|ann|Go on.\nb.wav|bob|Stand clear.\n"
    write_files(
        tmp_path,
        {"metadata.csv": rows} | {f"wav/{key}.wav": generate_vowel() for key in "abc"},
    )
    recordings = read_ljspeech(tmp_path).values()
    assert [(r.speaker, r.text) for r in recordings] == [
        ("ann", "Go on."),
        ("bob", "Stand clear."),
    ]
    assert "c.wav: skipped" in caplog.text
