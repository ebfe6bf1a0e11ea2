"""The frozen ESPnet ASR model that scores the synthesized speech (the "listener")."""

WAV2VEC2_TAG = "facebook/wav2vec2-base-960h"
