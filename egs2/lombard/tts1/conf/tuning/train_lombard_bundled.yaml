# Trains the SNR predictor and the feedback layers for a FastSpeech2 that stays unchanged.
tts_conf:
  snr_predictor_conf: {channels: 64}
  feedback_conf: {uses_confidence: true}
  teaching_conf: {feedback_only: true, utterance_emphasis: 0.0, word_emphasis: 0.0, plain_rate: 0.0}

scheduler_conf: {first_cycle_steps: 3000, warmup_steps: 100, max_lr: 0.003, min_lr: 0.00003}
max_epoch: 3
num_iters_per_epoch: 1000
batch_bins: 3200
keep_nbest_models: 1
