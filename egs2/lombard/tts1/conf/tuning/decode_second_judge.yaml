# A small trial for a second evaluation ASR, such as whisper-small.
trials:
  equal_power: {noise_type: babble, snr: 0, max_gain_db: 0, max_utts: 50, baselines: [paper, ssdrc]}
