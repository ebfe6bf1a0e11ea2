feats:
  fs: 22050
  hop_length: 256
  n_bands: 80
  type: world
piper_voice: en_US-ljspeech-medium
size:
  blocks: 5
  channels: 160
