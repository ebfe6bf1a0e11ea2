"""Stage 10: the auditory feedback of every training example, computed once.

Each target is paired with a version of the same text at a random effort. The target gain
is then independent of the observed effort, and so is a fixed point of the loop.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import Decibels, Wave, apply_gain, compute_rms_db
from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.data.augmentation import TALKER_UTTERANCE_COUNT, EnvironmentAugmentation
from espnet_lombard.data.kaldi import LOMBARD_TABLES, Row, format_numbers, read_rows
from espnet_lombard.data.noise_bank import NoiseBank, NoiseSampling
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.packaging.packed_model import FILTER_FILE, PackedModel
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.files import write_array
from espnet_lombard.utils.fingerprint import compute_fingerprint, create_rng

if TYPE_CHECKING:
    from espnet_lombard.asr.scorer import ASRScorer
    from espnet_lombard.enhancement.filter import EnhancementFilter

# The table and ESPnet's data type of each entry of a training batch.
FEEDBACK_INPUTS = {
    "heard": ("heard.scp", "npy"),
    **{name: (name, "text_int") for name in ("heard_durations", "condition")},
    **{
        name: (name, "text_float")
        for name in ("token_loss", "utterance_loss", "snr", "gain")
    },
}
# A model with `uses_confidence` also takes this entry.
CONFIDENCE_INPUTS = {"asr_state": ("asr_state", "text_float")}
_QUIET_MARGIN_DB: Decibels = 4.0
_UNSCORED_LOSS = -1.0


class FeedbackSettings(NoiseSampling):
    """The content of `feedback.yaml`.

    Attributes:
        snr_jitter: Maximum deviation from a condition's SNR, in dB.
        uniform_snr_rate: Fraction of SNRs drawn from all that are nearest to the condition.
        snr_range: The range of those SNRs, in dB.
        gain_jitter: Maximum deviation from the observed version's level, in dB.
        filter_rate: Fraction of observed versions that pass through the enhancement filter.
        search_gain: The target of a scored version is the gain that the ASR needs, and not
            that of the rules.
        augmentation: The environments that are generated beyond the stored noises.
    """

    STORED_NAME = "FeedbackSettings"
    ADDED_FIELDS = ("search_gain", "augmentation")

    snr_jitter: Decibels = Field(2.0, ge=0)
    uniform_snr_rate: float = Field(0.5, ge=0, le=1, alias="between_rate")
    snr_range: tuple[Decibels, Decibels] = (-25.0, 45.0)
    gain_jitter: Decibels = Field(3.0, ge=0, alias="effort_jitter")
    filter_rate: float = Field(0.7, ge=0, le=1, alias="style_rate")
    search_gain: bool = False
    augmentation: EnvironmentAugmentation | None = None

    def draw_snr(
        self, rules: LombardRules, condition: str, rng: np.random.Generator
    ) -> Decibels | None:
        """Draw an SNR in dB for `condition`. None is no noise."""
        if rng.random() < self.uniform_snr_rate:
            for snr in rng.uniform(*self.snr_range, size=100).tolist():
                if rules.find_nearest_condition(snr) == condition:
                    return snr
        nominal = rules.conditions[condition].snr
        return None if nominal is None else nominal + self.snr_jitter * rng.uniform(-1, 1)


def dump_feedback(
    config: Path,
    feedback_config: Path,
    data_dir: Path,
    noise_dir: Path,
    asr_dir: Path,
    output_dir: Path,
    filter_dir: Path | None = None,
    max_scored: int = 0,
    device: str = "cpu",
    job: Job | None = None,
) -> None:
    """Write the FEEDBACK_INPUTS. The ASR scores `max_scored` versions; 0 scores all."""
    voice, settings = VoiceSettings.load(config), FeedbackSettings.load(feedback_config)
    rules, rows = voice.rules, read_rows(data_dir, *LOMBARD_TABLES)
    noise_bank = NoiseBank(noise_dir, voice.fs, settings)
    frontend = Frontend.from_settings(voice)
    unscored_settings = settings
    if settings.search_gain:
        # These versions train mostly the SNR predictor, which needs every SNR equally.
        low, high = settings.snr_range
        snr_range = low, min(high, rules.quiet_snr + _QUIET_MARGIN_DB)
        unscored_settings = settings.replace_values(between_rate=1, snr_range=snr_range)
    has_recorded = any(rule.recorded for rule in rules.conditions.values())
    versions = defaultdict(list)
    for row in rows.values():
        versions[row["utt2normal"]].append(row)
    # Recordings with all versions come first, which balances the scored conditions.
    keys = sorted(
        rows, key=lambda k: (-len(versions[rows[k]["utt2normal"]]), compute_fingerprint(k))
    )
    scored_keys = set(keys[: max_scored or None])

    @cache
    def load_asr() -> "ASRScorer":
        from espnet_lombard.asr.scorer import ASRScorer

        return ASRScorer.load(asr_dir, device)

    @cache
    def load_filter(directory: Path) -> "EnhancementFilter":
        from espnet_lombard.enhancement.filter import EnhancementFilter

        return EnhancementFilter.load(directory / FILTER_FILE, voice.fs)

    @cache
    def load_talkers() -> list[Wave]:
        paths = sorted(
            {row["normal.scp"] for row in rows.values()}, key=compute_fingerprint
        )
        return [read_audio(Path(p), voice.fs) for p in paths[:TALKER_UTTERANCE_COUNT]]

    def dump_utterance(key: str, item: tuple[Row, bool]) -> Row:
        (row, is_scored), rng = item, create_rng(settings.seed, key)
        candidates = versions[row["utt2normal"]]
        observed = candidates[rng.integers(len(candidates))]
        gain_db = settings.gain_jitter * rng.uniform(-1, 1)
        if has_recorded:
            # A text may be recorded at one effort only, which must not reveal the noise.
            own, other = observed["utt2condition"], str(rng.choice(rules.condition_names))
            gain_db += rules.conditions[other].gain - rules.conditions[own].gain
        wave = apply_gain(read_audio(Path(observed["wav.scp"]), voice.fs), gain_db)
        sampling = settings if is_scored else unscored_settings
        snr = sampling.draw_snr(rules, row["utt2condition"], rng)
        mixer, depth = noise_bank.draw_mixer(snr, rng), 0.0
        if settings.augmentation:
            # The SNR must stay that of the target's condition.
            mixer = settings.augmentation.augment_mixer(mixer, load_talkers(), rng)
            mixer = replace(mixer, steps=((0, snr),))
        normal = read_audio(Path(observed["normal.scp"]), voice.fs)
        observed_db = compute_rms_db(wave) - compute_rms_db(normal)
        if filter_dir and rng.random() < settings.filter_rate:
            # An SNR predictor that is trained without the filter mistakes it for noise.
            depth = min(rng.uniform(0, 2), 1)
            wave = load_filter(filter_dir).enhance_for_mixer(wave, mixer, depth)
        mixture, path = mixer.mix_speech(wave), output_dir / "heard" / f"{key}.npy"
        write_array(path, voice.extract_log_mel(mixture).astype(np.float16))

        sentence = Sentence.from_row(row)
        loss, word_losses = _UNSCORED_LOSS, np.zeros(len(sentence.words), np.float32)
        target_db, log_odds = rules.interpolate_gain(snr), 0.0
        if is_scored:
            from espnet_lombard.inference.feedback import build_reference, score_speech
            from espnet_lombard.training.gain_search import search_needed_gain

            reference = build_reference(asr := load_asr(), frontend, sentence)
            (assessment,) = score_speech(asr, [(wave, mixer, reference)])
            loss, word_losses = assessment.scores.loss, assessment.scores.word_losses
            log_odds = assessment.confidence.log_odds
            if settings.search_gain:
                enhancement = load_filter(filter_dir) if filter_dir else None
                # Another segment, so that the model does not learn to trust one too much.
                shifted = mixer.randomize_offset(rng)
                target_db = search_needed_gain(asr, enhancement, normal, shifted, reference)
        target_snr = rules.quiet_snr if snr is None else min(snr, rules.quiet_snr)
        return {
            "heard.scp": str(path),
            "heard_durations": observed["durations"],
            "heard_condition": observed["utt2condition"],
            "token_loss": format_numbers(word_losses[sentence.word_indices_with_eos]),
            "utterance_loss": format_numbers([loss]),
            "condition": str(rules.condition_names.index(row["utt2condition"])),
            "snr": format_numbers([target_snr]),
            "gain": format_numbers([target_db]),
            "asr_state": format_numbers([log_odds, observed_db, depth]),
        }

    sources = [read_fingerprint(each) for each in (data_dir, noise_dir, filter_dir) if each]
    sources.append(PackedModel.resolve(asr_dir).compute_fingerprint())
    items = {key: (row, key in scored_keys) for key, row in rows.items()}
    dependencies = voice.hop_length, rules, settings, sources
    process_items(items, dump_utterance, output_dir, dependencies, job)
