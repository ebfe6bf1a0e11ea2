"""English text normalization: one module for each class of token, ordered in `pipeline`."""
