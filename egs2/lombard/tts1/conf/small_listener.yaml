# The voice's phoneme ASR, of 1 M parameters. It predicts phonemes, not graphemes.
utterances: 4000  # Synthesized by the voice, from shuffled phrases of its training text.
style_rate: 0.6   # Fraction that passes through the enhancement filter.
margin_db: 0      # Attenuates the speech that the closed loop scores.
calibration_mixtures: 1200  # On which its confidence is calibrated.
mixing:           # Noise augmentation, sampled anew each time that an utterance is used.
  seed: 0
  snr_range: [-5, 20]
  quiet_rate: 0.08
  noise_weights: {}
  colour_rate: 0.3
  room_rate: 0.15

trainer:  # Any option of ESPnet's ASR trainer. The encoder is an E-Branchformer.
  encoder_conf:
    input_layer: conv1d2
    output_size: 128
    num_blocks: 4
    attention_heads: 2
    attention_layer_type: selfattn
    pos_enc_layer_type: abs_pos
    cgmlp_linear_units: 512
    cgmlp_conv_kernel: 11
    merge_conv_kernel: 5
    dropout_rate: 0.0
    positional_dropout_rate: 0.0
    use_flash_attn: false
  optim: adamw
  optim_conf: {lr: 0.003, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
  scheduler: CosineAnnealingWarmupRestarts
  scheduler_conf: {first_cycle_steps: 3600, warmup_steps: 150, max_lr: 0.003, min_lr: 0.00003}
  max_epoch: 12
  num_iters_per_epoch: 600
  batch_type: sorted
  batch_size: 8
  grad_clip: 5.0
  num_workers: 0
  best_model_criterion: [[valid, loss, min]]
  keep_nbest_models: 1
  num_att_plot: 0
  use_tensorboard: false
  use_matplotlib: false
  log_interval: 100
