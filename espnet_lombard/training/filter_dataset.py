"""Training data of the enhancement filter: plain speech in random environments."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor
from torch.utils.data import Dataset

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import Decibels, Wave
from espnet_lombard.data.augmentation import EnvironmentAugmentation, perturb_talker
from espnet_lombard.data.kaldi import Row, read_rows
from espnet_lombard.data.noise_bank import NoiseBank, NoiseSampling
from espnet_lombard.inference.passes import synthesize_plain_wave
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.sentence import SENTENCE_TABLES, Sentence
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.utils.fingerprint import compute_fingerprint, create_rng

# Short sentences give more steps, and so more noises, for the same ASR computation.
_PREFERRED_TOKEN_COUNTS = range(16, 41)
# In samples. cuDNN plans its convolutions again for each new length.
_LENGTH_MULTIPLE = 4096


class FilterDataSettings(NoiseSampling):
    """The data options of `style.yaml`.

    Attributes:
        sentence_count: The number of training sentences.
        batch_size: Sentences per step, each in its own environment.
        snr_range: The SNR, after any gain, is uniform in this range, in dB.
        talker_rate: Fraction of sentences that are resampled to another pitch and vocal
            tract length, down to those of a male talker.
        augmentation: The environments that are generated beyond the stored noises.
    """

    sentence_count: int = Field(400, ge=1, alias="sentences")
    batch_size: int = Field(1, ge=1)
    snr_range: tuple[Decibels, Decibels] = (-3.0, 10.0)
    equalizer_rate: float = Field(0.4, ge=0, le=1, alias="colour_rate")
    talker_rate: float = Field(0.25, ge=0, le=1)
    augmentation: EnvironmentAugmentation = EnvironmentAugmentation()


class FilterBatch(NamedTuple):
    """The input of one training step.

    Attributes:
        plain: Plain speech (B, T_wav).
        mixture: That speech in the room and one segment of the noise (B, T_wav).
        noise: Another segment of the same noise (B, T_wav).
        response: The room's impulse response (B, T_wav).
        sentences: The B references.
    """

    plain: Tensor
    mixture: Tensor
    noise: Tensor
    response: Tensor
    sentences: list[Sentence]


class FilterDataset(Dataset[FilterBatch]):
    """Maps a step to its batch deterministically, so that a resumed run is identical.

    Args:
        settings: The data options.
        data_dir: A directory with audio and tokens.
        noise_dir: The training noises.
        fs: Sampling rate in Hz.
        synthesizer: If given, its speech replaces the recordings, so that the filter also
            compensates for the voice's artifacts.
    """

    def __init__(
        self,
        settings: FilterDataSettings,
        data_dir: Path,
        noise_dir: Path,
        fs: int,
        synthesizer: Synthesizer | None,
    ) -> None:
        self.settings, self.noise_bank = settings, NoiseBank(noise_dir, fs, settings)
        rows = read_rows(data_dir, "wav.scp", "utt2spk", *SENTENCE_TABLES)

        def rank_utterance(key: str) -> tuple[bool, str]:
            is_preferred = len(rows[key]["tokens"].split()) in _PREFERRED_TOKEN_COUNTS
            return not is_preferred, compute_fingerprint(key)

        keys = sorted(rows, key=rank_utterance)[: settings.sentence_count]
        examples = [_load_example(rows[key], fs, synthesizer) for key in keys]
        self._talkers = [wave for wave, _ in examples]
        rng = create_rng(settings.seed, "talkers")
        for index in np.flatnonzero(rng.random(len(keys)) < settings.talker_rate):
            wave, sentence = examples[index]
            examples[index] = perturb_talker(wave, fs, rng), sentence
        self.examples = sorted(examples, key=lambda example: len(example[0]))

    def __getitem__(self, step: int) -> FilterBatch:
        settings, rng = self.settings, create_rng(self.settings.seed, step)
        first = rng.integers(max(len(self.examples) - settings.batch_size, 0) + 1)
        waves, sentences = zip(
            *self.examples[first : first + settings.batch_size], strict=True
        )
        size = len(waves[-1]) + -len(waves[-1]) % _LENGTH_MULTIPLE
        batch = np.zeros((4, len(waves), size), np.float32)
        for wave, arrays in zip(waves, batch.swapaxes(0, 1), strict=True):
            plain, mixture, noise, response = arrays
            mixer = self.noise_bank.draw_mixer(rng.uniform(*settings.snr_range), rng)
            mixer = settings.augmentation.augment_mixer(mixer, self._talkers, rng)
            taps = mixer.room.response[:size] if mixer.room else [1.0]
            plain[: len(wave)], response[: len(taps)] = wave, taps
            mixture[:] = mixer.mix_speech(plain)
            noise[:] = mixer.randomize_offset(rng).render_noise(size)
        return FilterBatch._make([*torch.from_numpy(batch), list(sentences)])


def _load_example(
    row: Row, fs: int, synthesizer: Synthesizer | None
) -> tuple[Wave, Sentence]:
    sentence = Sentence.from_row(row)
    if not synthesizer:
        return read_audio(Path(row["wav.scp"]), fs), sentence
    speaker = row["utt2spk"] if row["utt2spk"] in synthesizer.speakers.names else None
    options = SynthesisOptions(speaker=speaker)
    return synthesize_plain_wave(synthesizer, sentence, options), sentence
