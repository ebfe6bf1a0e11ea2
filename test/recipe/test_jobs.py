from helpers.files import write_files
from helpers.recipe import Recipe
from helpers.signals import generate_vowel

from espnet_lombard.data.kaldi import write_tables


def test_recipe_stops_at_failed_job_and_prints_its_log(tmp_path):
    """The preflight check only tests that a file exists, so the job finds it corrupt."""
    write_files(tmp_path, {"good.wav": generate_vowel(), "corrupt.wav": "not audio"})
    recipe = Recipe.copy(tmp_path, ["--config", "tiny/tiny.conf", "--nj", 2])
    rows = {
        key: {"wav.scp": str(tmp_path / f"{key}.wav"), "text": "Go"}
        for key in ("corrupt", "good")
    }
    write_tables(recipe.directory / "data/tr_no_dev", rows)

    result = recipe.run("--stage", 2, "--stop_stage", 3, "--corpus_dir", "data/tr_no_dev")

    log_directory = recipe.directory / "exp/log"
    assert "corrupt.wav" in (log_directory / "format_audio.tr_no_dev.1.log").read_text()
    assert [path.name for path in log_directory.glob("*.done")] == [
        "format_audio.tr_no_dev.2.done"
    ]
    assert result.returncode and "Stage 3" not in result.stdout
    assert "corrupt.wav" in result.stderr and "Traceback" not in result.stderr
    assert "its log is exp/log/format_audio.tr_no_dev.1.log" in result.stderr
    assert "its log is exp/log/format_audio.tr_no_dev.2.log" not in result.stderr
