import pytest

from espnet_lombard.utils.completion import is_up_to_date, mark_complete
from espnet_lombard.utils.files import TEMPORARY_PREFIX


@pytest.mark.parametrize("fingerprint, expected", [("stored", True), ("other", False)])
def test_is_up_to_date_changes_no_file(tmp_path, fingerprint, expected):
    def read_files():
        return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in tmp_path.iterdir()}

    mark_complete(tmp_path, "stored")
    (tmp_path / f"{TEMPORARY_PREFIX}table").write_text("a 1")
    before = read_files()
    assert is_up_to_date(tmp_path, fingerprint) is expected
    assert read_files() == before


def test_is_up_to_date_does_not_create_directory(tmp_path):
    assert not is_up_to_date(tmp_path / "missing", "stored")
    assert not (tmp_path / "missing").exists()
