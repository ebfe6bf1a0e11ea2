# A FastSpeech2 of ESPnet's usual size, for LJSpeech on one GPU.
tts_conf:
  adim: 384
  aheads: 2
  elayers: 4
  eunits: 1536
  dlayers: 4
  dunits: 1536
  positionwise_conv_kernel_size: 3
  postnet_layers: 0
  duration_predictor_chans: 256
  pitch_predictor_chans: 256
  energy_predictor_chans: 256
  pitch_embed_kernel_size: 1
  pitch_embed_dropout: 0.0
  energy_embed_kernel_size: 1
  energy_embed_dropout: 0.0
  stop_gradient_from_pitch_predictor: true
  use_masking: true
  apply_ff_mask: true

optim: adamw
optim_conf: {lr: 0.0007, betas: [0.9, 0.98], weight_decay: 0.01}
scheduler: CosineAnnealingWarmupRestarts
scheduler_conf: {first_cycle_steps: 100000, warmup_steps: 4000, max_lr: 0.0007, min_lr: 0.00001}
max_epoch: 100
num_iters_per_epoch: 1000
batch_type: length
batch_bins: 24000  # Frames.
grad_clip: 1.0
num_workers: 4
best_model_criterion: [[valid, loss, min]]
keep_nbest_models: 5
num_att_plot: 3
use_tensorboard: true
