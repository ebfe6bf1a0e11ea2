files:
  asr_model_file: asr_model.pth
  babble: babble.flac
  model_file: model.pth
  style_file: style.pth
  vocoder_config: vocoder.yaml
  vocoder_file: vocoder.pth
yaml_files:
  asr_train_config: asr_config.yaml
  train_config: config.yaml
