import pytest
from helpers.files import write_files
from helpers.signals import generate_vowel

from espnet_lombard.data.kaldi import parse_durations, read_table, relocate_paths
from espnet_lombard.utils.errors import InputError


def test_relocate_paths_updates_all_paths_or_none(tmp_path):
    write_files(
        tmp_path,
        {"wav/a.wav": generate_vowel(), "wav.scp": "a /old/wav/a.wav\nb /old/wav/b.wav"},
    )
    with pytest.raises(InputError, match="b.wav is not under"):
        relocate_paths(tmp_path, tmp_path)
    assert read_table(tmp_path / "wav.scp")["a"] == "/old/wav/a.wav"
    write_files(tmp_path, {"wav/b.wav": generate_vowel()})
    relocate_paths(tmp_path, tmp_path)
    assert read_table(tmp_path / "wav.scp") == {k: f"{tmp_path}/wav/{k}.wav" for k in "ab"}


@pytest.mark.parametrize(
    "durations, cause",
    [("50 51", "2 durations for 2 tokens"), ("50 50 0", "sum to 100, but there are 101")],
)
def test_parse_durations_rejects_mismatched_counts(durations, cause):
    row = {"tokens": "a b", "durations": durations, "utt2num_samples": "25600"}
    with pytest.raises(InputError, match=cause):
        parse_durations(row, 256)
