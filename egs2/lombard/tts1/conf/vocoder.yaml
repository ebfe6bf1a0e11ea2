# The neural vocoder of the synthetic corpus. It maps WORLD features to the input of
# Piper's waveform decoder, which stays frozen.
seed: 0
size: {channels: 160, blocks: 5}
steps: 5000         # On the error of the latents.
decoder_steps: 700  # Further steps that add the spectral error of the decoded waveform.
batch_size: 12      # Segments per step.
segment_frames: 80
lr: 0.003
decoder_lr: 0.0004
