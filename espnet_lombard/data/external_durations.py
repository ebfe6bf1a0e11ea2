"""Token end times from TextGrids, or from the durations of an ESPnet teacher model."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from espnet_lombard.data.kaldi import Row
from espnet_lombard.data.shards import SkippedUtteranceError
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.text.sentence import PAUSE_TOKENS, Sentence
from espnet_lombard.text.spoken_form import normalize_for_scoring
from espnet_lombard.utils.errors import InputError

type Times = NDArray[np.float64]

_SILENCE_LABELS = ("", "sil", "sp", "<eps>", "<sil>")
# A teacher pads its frames to a multiple of its reduction factor.
_FRAME_TOLERANCE = 5


def parse_teacher_times(line: str, row: Row, voice: VoiceSettings) -> Times:
    """Convert a teacher's durations, of the original or the trimmed recording.

    Returns:
        The end of each token in seconds of the trimmed audio (T_text - 1,).
    """
    durations, tokens = line.split(), row["tokens"].split()
    if len(durations) != len(tokens) + 1 or not all(map(str.isdecimal, durations)):
        raise InputError(
            f"the teacher has {len(durations)} durations; the {len(tokens)} tokens and the "
            f"end token need {len(tokens) + 1} integers"
        )
    frame_shift = voice.hop_length / voice.fs
    ends = np.cumsum(np.array(durations, np.int64)) * frame_shift
    trimmed_start, original_length = map(float, row["utt2trim"].split())
    offsets = {original_length: trimmed_start, int(row["utt2num_samples"]) / voice.fs: 0.0}
    length = min(offsets, key=lambda seconds: abs(seconds - ends[-1]))
    if abs(length - ends[-1]) > _FRAME_TOLERANCE * frame_shift:
        raise InputError(
            f"the teacher's durations sum to {ends[-1] / frame_shift:.0f} frames, but the "
            f"recording has {original_length / frame_shift + 1:.0f}: check fs and "
            "hop_length"
        )
    return ends[:-1] - offsets[length]


def read_textgrid_times(path: str, row: Row, voice: VoiceSettings) -> Times:
    """Read a TextGrid of any phone set: a word's tokens are spread over its phones.

    Returns:
        The end of each token in seconds of the trimmed audio (T_text - 1,).
    """
    sentence = Sentence.from_row(row)
    words, phones = _read_tiers(Path(path))
    labels = [normalize_for_scoring(label, voice.language) for _, _, label in words]
    word_indices = np.array(sentence.word_indices)
    is_phoneme = np.array([token not in PAUSE_TOKENS for token in sentence.tokens])
    spans = np.zeros((len(word_indices), 2))
    for text_range, grid_range in _align_words([w.lower() for w in sentence.words], labels):
        start, end = words[grid_range.start][0], words[grid_range.stop - 1][1]
        inner = [stop for _, stop, _ in phones if start + 1e-4 < stop < end - 1e-4]
        indices = np.flatnonzero(is_phoneme & np.isin(word_indices, text_range))
        positions = np.linspace(0, len(inner) + 1, len(indices) + 1)
        boundaries = np.interp(positions, np.arange(len(inner) + 2), [start, *inner, end])
        spans[indices] = np.column_stack([boundaries[:-1], boundaries[1:]])
    # A pause lasts until the next phoneme. The final silence belongs to the end token.
    ends, next_start = spans[:, 1], spans[is_phoneme][-1, 1]
    for index in reversed(range(len(word_indices))):
        if is_phoneme[index]:
            next_start = spans[index, 0]
        else:
            ends[index] = next_start
    return ends - float(row["utt2trim"].split()[0])


def _align_words(words: Sequence[str], labels: Sequence[str]) -> list[tuple[range, range]]:
    """Pair equal words one to one, and differing spans, such as numbers, as a whole."""
    pairs: list[tuple[range, range]] = []
    matcher = SequenceMatcher(a=words, b=labels, autojunk=False)
    for operation, a, a_end, b, b_end in matcher.get_opcodes():
        if operation == "equal":
            pairs += [
                (range(i, i + 1), range(i + b - a, i + b - a + 1)) for i in range(a, a_end)
            ]
        elif operation == "replace":
            pairs.append((range(a, a_end), range(b, b_end)))
        else:
            unmatched = " ".join([*words[a:a_end], *labels[b:b_end]])
            raise SkippedUtteranceError(
                f"its TextGrid and transcript differ by '{unmatched}'"
            )
    return pairs


def _read_tiers(path: Path) -> list[list[tuple[float, float, str]]]:
    """Return the intervals of the words and of the phones, without silences."""
    from praatio.textgrid import openTextgrid

    try:
        grid = openTextgrid(str(path), includeEmptyIntervals=False)
    except Exception as error:  # praatio does not wrap its parser's errors.
        raise InputError(f"{path}: cannot be read as a TextGrid: {error}") from error
    tiers = []
    for name in ("words", "phones"):
        # With several speakers, MFA names a tier "<speaker> - words".
        matches = [tier for tier in grid.tiers if tier.name.strip().lower().endswith(name)]
        if len(matches) != 1:
            raise InputError(
                f"{path}: expected one tier named '{name}', got {len(matches)}"
            )
        entries = matches[0].entries
        tiers.append([tuple(e) for e in entries if e.label.lower() not in _SILENCE_LABELS])
    return tiers
