"""Packed models in the layout of ESPnet's zoo. No other package touches `meta.yaml`."""

# The key of each normalization layer in an ESPnet configuration, and what it normalizes.
NORMALIZERS = {
    "normalize": "feats",
    "pitch_normalize": "pitch",
    "energy_normalize": "energy",
}
# The entries of a trained vocoder in a packed voice.
VOCODER_FILES = {"vocoder_file": "vocoder.pth", "vocoder_config": "vocoder.yaml"}
