# Lombard training: overrides of train_gpu.yaml.
tts_conf:
  snr_predictor_conf: {channels: 128}
  feedback_conf: {uses_confidence: true}
  teaching_conf: {utterance_emphasis: 0.0, word_emphasis: 0.0}

scheduler_conf: {first_cycle_steps: 20000, warmup_steps: 1000, max_lr: 0.0005, min_lr: 0.00001}
max_epoch: 20
