# The bundled voice's filter. Its ASR model is the phoneme ASR, which is much smaller
# than wav2vec2 and so trains it faster.
sentences: 400
warmup_steps: 500
listener_steps: 5500
size: {bands: 32, units: 48, context_channels: 64}
snr_range: [-6, 8]
colour_rate: 0.6
