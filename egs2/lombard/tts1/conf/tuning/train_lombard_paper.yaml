# Z_asr takes the ASR loss, as in the paper, with a gain that stays within 1 dB of the rules.
tts_conf:
  teaching_conf: {utterance_emphasis: 0.5, word_emphasis: 2.0}

scheduler_conf: {first_cycle_steps: 2000, warmup_steps: 100, max_lr: 0.0015, min_lr: 0.00005}
max_epoch: 4
num_iters_per_epoch: 500
