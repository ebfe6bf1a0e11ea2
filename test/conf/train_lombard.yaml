tts_conf:
  snr_predictor_conf: {channels: 8}
  feedback_conf: {uses_confidence: true}
