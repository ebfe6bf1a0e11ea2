# Lombard training: overrides of the base configuration.
tts_conf:
  snr_predictor_conf: {channels: 64}
  feedback_conf: {uses_confidence: true}  # Z_asr takes the calibrated confidence.
  teaching_conf:
    snr_loss_weight: 1.0
    snr_emb_detach: true
    # These would add gain for a high ASR loss. The searched gain already includes that.
    utterance_emphasis: 0.0
    word_emphasis: 0.0

scheduler_conf: {first_cycle_steps: 2000, warmup_steps: 100, max_lr: 0.0015, min_lr: 0.00005}
max_epoch: 4
num_iters_per_epoch: 500
