"""Stage 13: closed-loop decoding of the test texts in each trial.

Here, `config` is the path of the decoding configuration.
"""

import json
from collections.abc import Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import yaml

from espnet_lombard.data.kaldi import Row, read_rows
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.evaluation.decoded import write_decoded
from espnet_lombard.evaluation.trials import TrialCase, load_cases, load_trials
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.results import Speech
from espnet_lombard.packaging.packed_model import PackedModel, read_voice_settings
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.training.experiment import parse_trainer_args
from espnet_lombard.tts.delivery import Teacher
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import read_text, write_json, write_text
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.vocoders.caching import CachingVocoder

if TYPE_CHECKING:
    from espnet_lombard.inference.text2speech import LombardText2Speech

# Part of each result's fingerprint. Increment it when the loop's output changes.
_LOOP_REVISION = 4
_TEXTS_FILE, _LEXICON_FILE = "texts.json", "decoding_lexicon"


def prepare_decoding(
    text: Path, decode_dir: Path, text_format: str = "auto", lexicon: Path | None = None
) -> None:
    """Copy the texts and the lexicon into `decode_dir`, where the jobs read them."""
    write_json(decode_dir / _TEXTS_FILE, read_text_file(text, text_format))
    write_text(decode_dir / _LEXICON_FILE, read_text(lexicon) if lexicon else "")


def override_trials(config: Path, extra_args: str, output: Path) -> None:
    """Write `config` as `output`, with options such as `--snr 5` set in every trial."""
    values, changes = read_yaml(config), parse_trainer_args(extra_args)
    trials = {name: trial | changes for name, trial in values.get("trials", {}).items()}
    write_text(output, yaml.safe_dump(values | {"trials": trials}, sort_keys=False))
    with prefix_errors("--inference_args"):
        load_trials(output)


def read_prepared_texts(decode_dir: Path) -> dict[str, str]:
    """Return the texts that `prepare_decoding` stored, by id."""
    return json.loads(read_text(decode_dir / _TEXTS_FILE))


def decode_prepared_texts(
    config: Path,
    model_dir: Path,
    asr_dir: Path,
    noise_dir: Path,
    decode_dir: Path,
    feats_dir: Path | None = None,
    max_utts: int = 0,
    device: str = "cpu",
    job: Job | None = None,
) -> None:
    """Decode the first `max_utts` texts that `prepare_decoding` stored; 0 decodes all."""
    texts = read_prepared_texts(decode_dir)
    texts, lexicon = (
        dict(islice(texts.items(), max_utts or None)),
        decode_dir / _LEXICON_FILE,
    )
    decode_texts(
        config,
        model_dir,
        asr_dir,
        noise_dir,
        decode_dir,
        texts,
        lexicon,
        feats_dir,
        device,
        job,
    )


def decode_texts(
    config: Path,
    model_dir: Path,
    asr_dir: Path,
    noise_dir: Path,
    decode_dir: Path,
    texts: Mapping[str, str],
    lexicon: Path | None = None,
    feats_dir: Path | None = None,
    device: str = "cpu",
    job: Job | None = None,
) -> None:
    """Write `decode_dir/speech/<trial>/<noise>/<loop or ablation>`.

    `feats_dir` is read only for teacher forcing.
    """
    voice = read_voice_settings(model_dir)
    frontend = Frontend.from_settings(voice, lexicon)
    # With its tokens in the item, a text is decoded again when its pronunciation changes.
    items = {key: (text, [s.tokens for s in frontend(text)]) for key, text in texts.items()}

    @cache
    def read_prosody_rows() -> dict[str, Row]:
        return read_rows(feats_dir, "durations", "pitch", "energy") if feats_dir else {}

    @cache
    def load_text2speech() -> "LombardText2Speech":
        from espnet_lombard.inference.synthesizer import Synthesizer
        from espnet_lombard.inference.text2speech import LombardText2Speech

        synthesizer = Synthesizer(model_dir, device)
        synthesizer.vocoder = CachingVocoder(synthesizer.vocoder)
        return LombardText2Speech(synthesizer, asr_dir, lexicon)

    def load_teacher(key: str) -> Teacher:
        if not (row := read_prosody_rows().get(f"{key}-{voice.rules.clean_condition}")):
            raise InputError("use_teacher_forcing requires its recording in the eval1 set")
        durations, pitch, energy = (np.array(row[name].split(), np.float32) for name in row)
        return Teacher(durations.astype(np.int64), pitch, energy)

    prefetched: dict[str, Speech] = {}

    def decode_batch(
        case: TrialCase, options: LoopOptions, items: Mapping[str, tuple[str, object]]
    ) -> None:
        prefetched.clear()
        if not case.trial.use_teacher_forcing:
            speeches = load_text2speech().synthesize_batch(
                [text for text, _ in items.values()],
                [case.select_segment(case.adaptation, key) for key in items],
                batch_size=len(items),
                **dict(options),
            )
            prefetched.update(zip(items, speeches, strict=True))

    def decode_utterance(
        case: TrialCase,
        options: LoopOptions,
        directory: Path,
        key: str,
        item: tuple[str, object],
    ) -> Row:
        speech = prefetched.get(key) or load_text2speech()(
            item[0],
            case.select_segment(case.adaptation, key),
            teacher=load_teacher(key) if case.trial.use_teacher_forcing else None,
            **dict(options),
        )
        return write_decoded(speech, directory, key)

    models = [
        PackedModel.resolve(each).compute_fingerprint() for each in (model_dir, asr_dir)
    ]
    for case in list(load_cases(config, noise_dir, voice)):
        trial, room = case.trial, case.adaptation.room
        response = room and room.response.tobytes()
        setting = case.adaptation.profile, response, trial.seed, _LOOP_REVISION
        inputs = trial.use_teacher_forcing, models, read_fingerprint(noise_dir)
        for name, options in trial.build_loop_options().items():
            directory = decode_dir / "speech" / case.path / name
            process_items(
                trial.select_items(items),
                partial(decode_utterance, case, options, directory),
                directory,
                (options, setting, *inputs),
                job,
                prefetch_items=partial(decode_batch, case, options),
            )
