# A comparison of ASR models in the loop: run it once with each --listener.
trials:
  default: {noise_type: babble, snr: -5, baselines: []}
