# The simulated feedback for training. It is sampled once per Lombard version.
seed: 0
noise_weights: {babble: 4, white: 2}  # Sampling weights; 1 for unlisted noises.
snr_jitter: 2         # Maximum deviation from the condition's SNR, in dB.
between_rate: 0.5     # Fraction of SNRs drawn uniformly from those nearest to the condition.
snr_range: [-25, 45]  # The range of those SNRs, in dB.
effort_jitter: 3      # Maximum deviation from the observed version's level, in dB.
style_rate: 0.7       # Fraction that passes through the enhancement filter, if there is one.
colour_rate: 0.4      # Fraction of noises with a random equalizer.
room_rate: 0.15       # Fraction of examples with reverberation.
search_gain: true     # The target is the gain that the ASR needs, and not that of the rules.
augmentation: {}      # Generated maskers and halls, at the rates of style.yaml; null for none.
