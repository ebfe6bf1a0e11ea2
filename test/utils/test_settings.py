from pathlib import Path

import pytest

from espnet_lombard import InputError
from espnet_lombard.utils.settings import read_yaml

pytestmark = pytest.mark.usefixtures("input_files")


def test_read_yaml_handles_bom_exponents_and_duplicate_keys():
    Path("a.yaml").write_bytes("\ufeff\r\nlr: 1e-3  # café\r\n\r\n".encode())
    assert read_yaml(Path("a.yaml")) == {"lr": 0.001}
    for text, cause in (("a: 1\na: 2", "duplicate key"), ("a:\n\tb: 1", "line 2")):
        Path("a.yaml").write_text(text)
        with pytest.raises(InputError, match=f"(?s)a.yaml: .*{cause}"):
            read_yaml(Path("a.yaml"))
