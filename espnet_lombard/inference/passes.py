"""Synthesis of a pass: plain, or at a gain and through the enhancement filter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from espnet_lombard.audio.levels import (
    Decibels,
    Seconds,
    Wave,
    apply_gain,
    compute_rms_db,
    limit_peaks,
    scale_to_level,
    scale_to_normal_level,
    upsample_gains,
)
from espnet_lombard.audio.room import Room
from espnet_lombard.enhancement.filter import FilterInput
from espnet_lombard.features.frames import Frames
from espnet_lombard.inference.gain_control import GainRange
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.prosody import EncodedSentence
from espnet_lombard.inference.results import PassResult
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.tts.delivery import SynthesisOptions

SENTENCE_GAP: Seconds = 0.2
# Within a sentence. Listeners treat a much softer part as background.
_MAX_GAIN_RANGE_DB: Decibels = 7.0


def synthesize_initial_passes(
    synthesizer: Synthesizer, encoded: Sequence[EncodedSentence]
) -> list[PassResult]:
    """Synthesize pass 0 at the normal level, against which the noise level is set."""
    fs = synthesizer.settings.fs
    return [
        PassResult(limit_peaks(scale_to_normal_level(wave, fs), fs), feats, durations)
        for wave, feats, durations in synthesizer.synthesize_sentences(encoded)
    ]


def set_output_level(plain: PassResult, fs: int, gain_db: Decibels) -> PassResult:
    """Set the `output_gain_db` of pass 0, and limit its peaks at that level."""
    wave = apply_gain(limit_peaks(apply_gain(plain.wav, gain_db), fs), -gain_db)
    return replace(plain, wav=wave, output_gain_db=gain_db)


def synthesize_plain_wave(
    synthesizer: Synthesizer, sentence: Sentence, options: SynthesisOptions
) -> Wave:
    """Return the waveform (T_wav,) of pass 0 of one sentence."""
    encoded = synthesizer.encode_sentences([sentence], options)
    return synthesize_initial_passes(synthesizer, encoded)[0].wav


def build_gain_curve(gains_db: Frames, source: PassResult, hop_length: int) -> Wave:
    """Convert gains in dB per token (T_text,) or per utterance (1,) to (T_wav,)."""
    if len(gains_db) == 1:
        return np.full_like(source.wav, gains_db[0])
    gains_db = np.repeat(gains_db, source.durations)
    return upsample_gains(
        gains_db.clip(min=gains_db.max() - _MAX_GAIN_RANGE_DB), hop_length
    )


@dataclass(frozen=True)
class PassPlan:
    """The input of an adapted pass.

    Attributes:
        source: Unfiltered speech at the power of pass 0.
        gain_curve: The predicted gain in dB (T_wav,).
        gain_range: The bounds into which that gain is shifted.
        noise_power: The noise's band powers (T, n_bands); None omits the filter.
        room: What the speech passes through.
    """

    source: PassResult
    gain_curve: Wave
    gain_range: GainRange
    noise_power: Tensor | None
    room: Room | None


def render_passes(
    synthesizer: Synthesizer, plans: Sequence[PassPlan], options: LoopOptions
) -> list[PassResult]:
    """Filter the speech of each plan, and apply its gain within the peak limit."""
    settings, enhancement = synthesizer.settings, synthesizer.enhancement_filter
    waves = [plan.source.wav for plan in plans]
    curves = [
        plan.gain_range.constrain_curve(plan.gain_curve, plan.source.wav) for plan in plans
    ]
    inputs = [
        FilterInput(
            plan.source.wav, plan.noise_power, curve, plan.room, plan.source.is_recording
        )
        for plan, curve in zip(plans, curves, strict=True)
        if plan.noise_power is not None
    ]
    if enhancement and inputs:
        quiet_snr = settings.rules.quiet_snr
        waves = enhancement.enhance_batch(inputs, options.style_depth, quiet_snr)
    results = []
    for plan, wave, curve in zip(plans, waves, curves, strict=True):
        source, wave = plan.source, apply_gain(wave, curve)
        plain_db = compute_rms_db(source.wav)
        target_db = plain_db + plan.gain_range.clip_gain(compute_rms_db(wave) - plain_db)
        # The limiter works at the level of the output.
        wave = scale_to_level(wave, settings.fs, target_db + source.output_gain_db)
        wave = apply_gain(wave, -source.output_gain_db)
        gain_db = compute_rms_db(wave) - plain_db
        results.append(replace(source, wav=wave, gain_db=gain_db))
    return results
