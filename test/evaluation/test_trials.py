import pytest

from espnet_lombard.evaluation.trials import load_trials
from espnet_lombard.utils.errors import InputError


def test_load_trials_rejects_unknown_key(tmp_path):
    (tmp_path / "decode.yaml").write_text("trials: {loud: {snrr: 0}}")
    with pytest.raises(InputError, match="decode.yaml: loud: snrr: unknown option"):
        load_trials(tmp_path / "decode.yaml")


def test_load_trials_rejects_reference_gains_without_plain(tmp_path):
    (tmp_path / "decode.yaml").write_text(
        "trials: {a: {reference_gains: [5], baselines: []}}"
    )
    with pytest.raises(InputError, match="`reference_gains` requires"):
        load_trials(tmp_path / "decode.yaml")
