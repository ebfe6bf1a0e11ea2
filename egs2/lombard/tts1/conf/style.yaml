# The enhancement filter: a noise-dependent post-filter, trained on the ASR loss.
seed: 0
size: {bands: 24, units: 48, context_channels: 48}
sentences: 400          # From the training text, synthesized by the voice.
warmup_steps: 2000      # Steps on the regularizers alone, which need no ASR pass.
listener_steps: 1200
batch_size: 1           # Sentences per step, each in its own environment.
num_workers: 0          # Data loader processes.
lr: 0.002
bf16: true              # Run the ASR in bfloat16, on a GPU or a CPU that supports it.
snr_range: [-3, 10]     # In dB, after any gain. The ASR misses some words here, not all.
noise_weights: {babble: 4, white: 2}  # Sampling weights; 1 for unlisted noises.
colour_rate: 0.4        # Fraction of noises with a random equalizer.
room_rate: 0.15         # Fraction of examples with reverberation.
talker_rate: 0.25       # Fraction of sentences that are resampled to another talker's range.
augmentation:           # Fractions of the environments that are replaced by generated ones.
  competing_talker_rate: 0.25  # 1 to 5 talkers.
  masker_rate: 0.4             # Music-like, tonal, impulsive or band-limited noise.
  hall_rate: 0.3               # RT60 of 0.8 to 2.5 s, with a weak direct sound.
  loudspeaker_rate: 0.12       # A band-limited loudspeaker.
# Regularizers against overfitting to the ASR model.
envelope_weight: 4      # Keeps the envelopes in noise correlated with those of plain speech.
distortion_weight: 0.1  # Keeps the gains small and smooth.
max_depth: 0.85         # Scales the gains in dB at inference.
