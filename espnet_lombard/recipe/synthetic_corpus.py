"""Stage 1 without a data set: a corpus that Piper synthesizes."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from espnet_lombard.audio.io import write_audio
from espnet_lombard.data.kaldi import Row
from espnet_lombard.data.piper import PiperSettings, synthesize_with_piper
from espnet_lombard.data.prompts import generate_announcement, generate_word_sequence
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.packaging.piper import download_piper_file
from espnet_lombard.text.spoken_form import split_spoken_sentences
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import create_symlink, write_array
from espnet_lombard.utils.fingerprint import create_rng

_PROMPT_LENGTHS = range(10, 91)


def fetch_piper(config: Path, output_dir: Path) -> None:
    """Download the voices of `piper.yaml` at `config`, and link them into `output_dir`."""
    settings = PiperSettings.load(config)
    output_dir.mkdir(parents=True, exist_ok=True)
    for voice in (settings.voice, *settings.babble_voices):
        for suffix in (".onnx", ".onnx.json"):
            if not (path := output_dir / (voice + suffix)).exists():
                create_symlink(path, download_piper_file(voice, suffix))


def synthesize_corpus(
    config: Path,
    voices_dir: Path,
    output_dir: Path,
    extra_text: Path | None = None,
    text_format: str = "auto",
    job: Job | None = None,
) -> None:
    """Write `corpus` and `babble` into `output_dir`, as `piper.yaml` at `config` says."""
    settings, rng = PiperSettings.load(config), create_rng("prompts")
    texts: dict[str, str] = {}
    for prefix, generate_text, count in (
        ("notice", generate_announcement, settings.announcement_count),
        ("words", generate_word_sequence, settings.word_sequence_count),
    ):
        texts |= {f"{prefix}{index:05}": generate_text(rng) for index in range(count)}
    if extra_text:
        sentences = _select_short_sentences(read_text_file(extra_text, text_format))
        indices = rng.permutation(len(sentences))[: settings.extra_sentence_count]
        texts |= {f"extra{index:05}": sentences[index] for index in indices}
    rng, voices = create_rng("babble prompts"), settings.babble_voices
    subsets = {
        "corpus": {key: (settings.voice, text) for key, text in texts.items()},
        "babble": {
            f"babble{index:05}": (voices[index % len(voices)], generate_word_sequence(rng))
            for index in range(settings.babble_sentence_count)
        },
    }

    def synthesize_utterance(key: str, item: tuple[str, str]) -> Row:
        (voice, text), path = item, output_dir / "audio" / f"{key}.flac"
        output = synthesize_with_piper(voices_dir / f"{voice}.onnx", text, settings)
        write_audio(path, output.wave, output.fs)
        row = {"wav.scp": str(path), "text": text, "utt2spk": voice}
        if voice == settings.voice and output.latents is not None:
            latent_path = output_dir / "latents" / f"{key}.npy"
            write_array(latent_path, output.latents.astype(np.float16))
            row["latent.scp"] = str(latent_path)
        return row

    for name, items in subsets.items():
        process_items(items, synthesize_utterance, output_dir / name, settings, job)


def _select_short_sentences(texts: dict[str, str]) -> list[str]:
    sentences = []
    for text in texts.values():
        with suppress(InputError):  # The texts are a pool to sample from.
            sentences += [
                s for s in split_spoken_sentences(text) if len(s) in _PROMPT_LENGTHS
            ]
    return sentences
