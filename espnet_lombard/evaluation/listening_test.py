"""A blinded, counterbalanced transcription test on the stimuli that scoring saved."""

import json
import random
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from scipy.stats import bootstrap

from espnet_lombard.audio.io import read_audio, write_audio
from espnet_lombard.audio.levels import PEAK_LIMIT
from espnet_lombard.data.kaldi import Row, read_rows
from espnet_lombard.evaluation.tables import Table
from espnet_lombard.text.spoken_form import normalize_for_scoring
from espnet_lombard.text.word_check import match_transcript
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import read_text, write_json, write_text

KEY_FILE, PAGE_DIRECTORY = "key.json", "page"


def export_test(conditions: Sequence[Path], output_dir: Path, language: str = "en") -> int:
    """Write the page, and beside it the key that participants must not get.

    List n has sentence i in condition (i + n) modulo their number, so each participant
    hears each sentence once, and the lists together cover every pair.

    Args:
        conditions: Directories `<score_dir>/<trial>/<noise>/<system>`.
        output_dir: A directory that holds no earlier test.
        language: The language of the sentences.

    Returns:
        The number of lists.
    """
    if (output_dir / KEY_FILE).exists():
        raise InputError(f"{output_dir} has a test, whose responses need its {KEY_FILE}")
    tables = {
        "/".join(p.parts[-3:]): read_rows(p, "mixture.scp", "text") for p in conditions
    }
    if len(tables) < len(conditions):
        raise InputError("two conditions have the same trial, noise and system")
    sentence_ids = _find_common_sentences(tables)
    paths = [
        Path(rows[key]["mixture.scp"]) for rows in tables.values() for key in sentence_ids
    ]
    fs = soundfile.info(paths[0]).samplerate
    # One scale for all stimuli keeps the differences of level between the systems.
    scale = PEAK_LIMIT / max(np.abs(read_audio(path, fs)).max() for path in paths)
    names, page_dir = list(tables), output_dir / PAGE_DIRECTORY
    stimuli, lists = {}, []
    for offset in range(len(names)):
        tokens = [secrets.token_hex(8) for _ in sentence_ids]
        for index, (key, token) in enumerate(zip(sentence_ids, tokens, strict=True)):
            name = names[(index + offset) % len(names)]
            wave = read_audio(Path(tables[name][key]["mixture.scp"]), fs)
            write_audio(page_dir / "audio" / f"{token}.wav", wave * scale, fs)
            stimuli[token] = {"condition": name, "text": tables[name][key]["text"]}
        lists.append(random.sample(tokens, len(tokens)))
    page = (
        files("espnet_lombard.evaluation")
        .joinpath("listening_test.html")
        .read_text("utf-8")
    )
    write_text(page_dir / "index.html", page.replace("LISTS_JSON", json.dumps(lists)))
    write_json(output_dir / KEY_FILE, {"language": language, "stimuli": stimuli})
    return len(lists)


def _find_common_sentences(tables: Mapping[str, Mapping[str, Row]]) -> list[str]:
    sentence_ids = sorted(set.intersection(*map(set, tables.values())))
    if len(sentence_ids) < len(tables):
        raise InputError(
            f"expected {len(tables)} or more sentences in common, got {len(sentence_ids)}"
        )
    return sentence_ids


def score_responses(test_dir: Path, response_paths: Sequence[Path]) -> Table:
    """Return the words correct in each condition, with a 95% interval over participants."""
    key = json.loads(read_text(test_dir / KEY_FILE))
    counts: dict[str, list[np.ndarray]] = defaultdict(list)
    participants: set[str] = set()
    for path in response_paths:
        with prefix_errors(path):
            participant, responses = _read_responses(path, key["stimuli"])
            if participant in participants:
                raise InputError("another file holds the responses of this participant")
        participants.add(participant)
        by_condition: dict[str, list[bool]] = defaultdict(list)
        for token, typed in responses.items():
            stimulus, language = key["stimuli"][token], key["language"]
            words = normalize_for_scoring(stimulus["text"], language).split()
            by_condition[stimulus["condition"]] += match_transcript(words, typed, language)
        for condition, is_correct in by_condition.items():
            counts[condition].append(np.array([sum(is_correct), len(is_correct)]))
    header = ["condition", "participants", "words", "words correct %", "95% interval"]
    return [header, *(_format_row(name, np.array(counts[name])) for name in sorted(counts))]


def _read_responses(path: Path, stimuli: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    try:
        content = json.loads(read_text(path))
        responses = {token: str(typed) for token, typed in content["responses"].items()}
        participant = str(content["participant"])
    except (json.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise InputError("not a file of responses that the page saved") from error
    if not responses or responses.keys() - stimuli.keys():
        raise InputError("the responses are empty, or are from another test")
    return participant, responses


def _format_row(condition: str, counts: np.ndarray) -> list[str]:
    """`counts` (participants, 2) has the correct words and all words."""
    percentages, interval = 100 * counts[:, 0] / counts[:, 1], ""
    if len(counts) > 1:
        bounds = bootstrap((percentages,), np.mean, method="percentile", rng=0)
        interval = "{:.1f}–{:.1f}".format(*bounds.confidence_interval)
    sizes = len(counts), counts[:, 1].sum()
    return [condition, *map(str, sizes), f"{percentages.mean():.1f}", interval]
