utterances: 6
calibration_mixtures: 2
mixing: {environment_count: 4}
trainer:
  encoder_conf:
    {input_layer: conv1d2, output_size: 16, num_blocks: 1, cgmlp_linear_units: 16}
  optim_conf: {lr: 0.01}
  optim: adam
  max_epoch: 2
  num_iters_per_epoch: 10
  batch_type: sorted
  batch_size: 2
  num_workers: 0
  best_model_criterion: [[valid, loss, min]]
  keep_nbest_models: 1
  num_att_plot: 0
  use_tensorboard: false
  use_matplotlib: false
