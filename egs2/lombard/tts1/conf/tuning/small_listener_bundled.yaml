# Fine-tunes the phoneme ASR in `previous/` on generated maskers and halls.
utterances: 1500
calibration_mixtures: 900
mixing: {environment_count: 600}
trainer:
  init_param: [previous/asr_model.pth]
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
  optim_conf: {lr: 0.001, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
  scheduler: CosineAnnealingWarmupRestarts
  scheduler_conf: {first_cycle_steps: 2400, warmup_steps: 50, max_lr: 0.001, min_lr: 0.00003}
  max_epoch: 1
  num_iters_per_epoch: 2400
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
