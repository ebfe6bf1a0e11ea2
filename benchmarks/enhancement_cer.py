"""`python -m benchmarks.enhancement_cer` prints the CER of `enhance` at equal power."""

import argparse
from pathlib import Path

import numpy as np

from espnet_lombard import LombardText2Speech
from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import (
    compute_rms_db,
    scale_to_level,
    scale_to_normal_level,
)
from espnet_lombard.audio.ssdrc import apply_ssdrc
from espnet_lombard.data.kaldi import read_audio_table, read_table
from espnet_lombard.evaluation.tables import format_markdown
from espnet_lombard.evaluation.trials import load_cases
from espnet_lombard.evaluation.whisper import (
    DEFAULT_WHISPER,
    WhisperTranscriber,
    download_whisper,
)
from espnet_lombard.text.error_rates import compute_error_rates

_SYSTEMS = ("unprocessed", "ssdrc", "enhance")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path, help="has a `wav.scp` and a `text`")
    parser.add_argument("config", type=Path, help="trials; the headline ones are used")
    parser.add_argument("noise_dir", type=Path, help="`noise` of an `evaluate` directory")
    args = parser.parse_args()
    text2speech = LombardText2Speech.from_pretrained()
    fs, texts = text2speech.fs, read_table(args.data_dir / "text")
    recordings = {
        key: scale_to_normal_level(read_audio(path, fs), fs)
        for key, path in read_audio_table(args.data_dir / "wav.scp").items()
    }
    transcriber = WhisperTranscriber(
        download_whisper(DEFAULT_WHISPER), args.data_dir / "transcripts", window=10
    )
    rows = {}
    for case in load_cases(args.config, args.noise_dir, text2speech.synthesizer.settings):
        if not case.trial.headline:
            continue
        cers = []
        for key, wave in recordings.items():
            adaptation = case.select_segment(case.adaptation, key)
            enhanced = text2speech.enhance((wave, fs), adaptation, max_gain_db=0).wav
            mixer = case.select_segment(case.scoring, key).create_mixer(len(wave))
            mixtures = [
                mixer.mix_speech(scale_to_level(each, fs, compute_rms_db(wave)))
                for each in (wave, apply_ssdrc(wave, fs), enhanced)
            ]
            hypotheses = transcriber.transcribe_waves(mixtures, fs)
            cers.append([compute_error_rates(texts[key], each)[0] for each in hypotheses])
        rows[str(case.path)] = np.mean(cers, axis=0)
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    table = [[name, *(f"{100 * cer:.1f}" for cer in row)] for name, row in rows.items()]
    print(format_markdown([["CER %", *_SYSTEMS], *table]))


main()
