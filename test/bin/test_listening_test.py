import html
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest
import soundfile
from helpers.cli import capture_error
from helpers.signals import FS, generate_vowel

from espnet_lombard.bin.cli import main
from espnet_lombard.data.kaldi import write_tables

TEXTS = {
    "a": "Gate 4 is open.",
    "b": "Mind the gap now.",
    "c": "Go home.",
    "d": "Stand back.",
}
# It takes the test as participant 2. Playback is ended by hand, as time is virtual.
DRIVER = """<script>
addEventListener("load", async () => {
  getElement("participant").value = 2;
  getElement("start").requestSubmit();
  while (!getElement("trial").hidden) {
    if (!nextButton.disabled) throw new Error("an answer is possible before playback");
    playButton.click();
    if (!playButton.disabled) throw new Error("a sentence can be played twice");
    player.dispatchEvent(new Event("ended"));
    answer.value = "<b>gate for</b> is open";
    nextButton.click();
  }
});
</script>"""


@pytest.fixture
def key(temporary_cwd):
    for system, level in (("plain", 0.25), ("loop", 1)):
        soundfile.write(f"{system}.wav", level * generate_vowel(0.1), FS)
        rows = {
            k: {"text": text, "mixture.scp": f"{system}.wav"} for k, text in TEXTS.items()
        }
        write_tables(Path("snr0/pink", system), rows)
    main("export-test snr0/pink/plain snr0/pink/loop -o test".split())
    return json.loads(Path("test/key.json").read_text())["stimuli"]


def read_lists():
    return json.loads(
        re.search(r"lists = (.*);", Path("test/page/index.html").read_text())[1]
    )


def test_export_test_is_blinded_counterbalanced_and_keeps_levels(key):
    lists, page = read_lists(), Path("test/page/index.html").read_text()
    assert "plain" not in page and "Gate" not in page and "pink" not in page
    for tokens in lists:
        assert sorted(key[token]["text"] for token in tokens) == sorted(TEXTS.values())
        assert set(Counter(key[token]["condition"] for token in tokens).values()) == {2}
    assert len({tuple(each.values()) for each in key.values()}) == 8
    peaks = {
        each["condition"]: abs(soundfile.read(f"test/page/audio/{token}.wav")[0]).max()
        for token, each in key.items()
    }
    assert peaks["snr0/pink/loop"] / peaks["snr0/pink/plain"] == pytest.approx(4, rel=0.02)
    assert "key.json" in capture_error("export-test snr0/pink/loop -o test")


def test_score_test_counts_words_by_condition(key, capsys):
    for number, tokens in enumerate(read_lists()):
        responses = {
            t: key[t]["text"].upper() * ("loop" in key[t]["condition"]) for t in tokens
        }
        Path(f"{number}.json").write_text(
            json.dumps({"participant": number, "responses": responses})
        )
    capsys.readouterr()
    main("score-test test 0.json 1.json --csv".split())
    assert capsys.readouterr().out.split()[-2:] == [
        "snr0/pink/loop,2,12,100.0,100.0–100.0",
        "snr0/pink/plain,2,12,0.0,0.0–0.0",
    ]
    assert "this participant" in capture_error("score-test test 0.json 0.json")
    assert "not a file of responses" in capture_error("score-test test test/key.json")


def test_page_collects_responses_in_chromium(key, tmp_path, capsys):
    page = Path("test/page/driven.html")
    page.write_text(Path("test/page/index.html").read_text() + DRIVER)
    options = "--headless --no-sandbox --disable-background-networking --dump-dom".split()
    command = [
        "chromium",
        *options,
        f"--user-data-dir={tmp_path}/profile",
        page.resolve().as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    content = unquote(
        html.unescape(re.search(r'href="data:application/json,(.*?)"', dom)[1])
    )
    assert list(json.loads(content)["responses"]) == read_lists()[1]
    Path("responses.json").write_text(content)
    main("score-test test responses.json".split())
    assert capsys.readouterr().out.count("| snr0/pink/") == 2
